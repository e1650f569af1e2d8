package gitfs

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path"
	"strings"
	"sync"

	"github.com/argocd-roster/roster/internal/core/limit"
	"github.com/argocd-roster/roster/internal/repo/cleanup"
)

var errObjectMissing = errors.New("git cannot read it; in a partial clone, run `git fetch --refetch --no-filter`")

// objectReader reads files from one git process, which starts with the first of them.
type objectReader struct {
	mutex     sync.Mutex
	process   *exec.Cmd
	requests  io.WriteCloser
	responses *bufio.Reader
	closed    bool
	small     map[string][]byte // the files that were read before, by object
	ahead     *readAhead
}

// smallBytes is the size up to which a file is kept. For such a file, asking git takes longer than the reading does.
const smallBytes = 4 << 10

func newObjectReader(ctx context.Context, from runner) *objectReader {
	return &objectReader{process: from.command(ctx, "cat-file", "--batch"), small: map[string][]byte{}, ahead: newReadAhead(ctx, from)}
}

func (r *objectReader) start() error {
	requests, requestsErr := r.process.StdinPipe()
	responses, responsesErr := r.process.StdoutPipe()
	if err := errors.Join(requestsErr, responsesErr); err != nil {
		return err
	}
	if err := cleanup.Start(r.process); err != nil {
		return err
	}
	r.requests, r.responses = requests, bufio.NewReader(responses)
	return nil
}

// read keeps only enough of a file over the size limit to detect that.
func (r *objectReader) read(object string) ([]byte, error) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if r.closed {
		return nil, os.ErrClosed
	}
	if data, known := r.small[object]; known {
		return data, nil
	}
	if r.requests == nil {
		if err := r.start(); err != nil {
			return nil, err
		}
	}
	neighbours := r.ahead.after(object)
	request := strings.Join(append([]string{object}, neighbours...), "\n")
	_, _ = fmt.Fprintln(r.requests, request) // if git has exited, reading the response fails below
	data, err := r.response(object)
	for _, neighbour := range neighbours {
		_, _ = r.response(neighbour) // if it is needed after all, it is asked for again
	}
	return data, err
}

func (r *objectReader) response(object string) ([]byte, error) {
	var id, kind string
	var size int
	header, _ := r.responses.ReadString('\n')
	if _, err := fmt.Sscan(header, &id, &kind, &size); err != nil {
		return nil, errObjectMissing
	}
	data := make([]byte, min(size, limit.FileBytes+1))
	if _, err := io.ReadFull(r.responses, data); err != nil {
		return nil, err
	}
	_, err := r.responses.Discard(size - len(data) + 1)
	if err == nil && size <= smallBytes {
		r.small[object] = data
	}
	return data, err
}

func (r *objectReader) close() error {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	r.closed = true
	if r.requests == nil {
		return nil
	}
	return errors.Join(r.requests.Close(), cleanup.Wait(r.process))
}

// smudge returns a file as a checkout would write it. It never makes Git LFS download anything, so it prefers the
// working tree's copy, if that is of the same version.
func (r runner) smudge(ctx context.Context, name, object string) ([]byte, error) {
	if onDisk, _ := r.git(ctx, "hash-object", "--", name); onDisk == object {
		if file, err := os.OpenInRoot(r.dir, name); err == nil {
			defer file.Close()
			return io.ReadAll(io.LimitReader(file, limit.FileBytes+1))
		}
	}
	filter := r.with("GIT_LFS_SKIP_SMUDGE=1").command(ctx, "cat-file", "--filters", "--path="+name, object)
	data, _, err := cleanup.Output(filter)
	if err != nil {
		return nil, fmt.Errorf("its git filter failed: %w", err)
	}
	return data, nil
}

const (
	readsBeforeReadAhead = 32
	readAheadFiles       = 32
)

// readAhead picks files to ask git for together with one that is needed. A fleet has a values file or an overlay for
// each cluster, side by side, and waiting for git once for each takes longer than reading them.
type readAhead struct {
	objects  []string       // of the YAML files, in the order of their paths; "" once picked
	position map[string]int // in objects
	reads    int

	isPartialClone func() bool // where git would download each file
}

func newReadAhead(ctx context.Context, from runner) *readAhead {
	return &readAhead{position: map[string]int{}, isPartialClone: sync.OnceValue(func() bool {
		settings, _ := from.git(ctx, "config", "--get-regexp", `^(remote\..*\.promisor|extensions\.partialclone)$`) // it fails if none is set
		return settings != ""
	})}
}

func (a *readAhead) add(e *entry) {
	_, isListed := a.position[e.object]
	if extension := path.Ext(e.path); !isListed && e.mode.IsRegular() && (extension == ".yaml" || extension == ".yml") {
		a.position[e.object] = len(a.objects)
		a.objects = append(a.objects, e.object)
	}
}

// after returns the files that follow one which is being read. It returns each file only once.
func (a *readAhead) after(object string) (neighbours []string) {
	position, isListed := a.position[object]
	if !isListed {
		return nil
	}
	a.objects[position] = ""
	a.reads++
	if a.reads < readsBeforeReadAhead || a.isPartialClone() {
		return nil
	}
	for i := position; i < min(position+readAheadFiles, len(a.objects)); i++ {
		if a.objects[i] != "" {
			neighbours = append(neighbours, a.objects[i])
			a.objects[i] = ""
		}
	}
	return neighbours
}

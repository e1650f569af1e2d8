package gitfs

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"sync"

	"github.com/argocd-roster/roster/internal/core/limit"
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
	requests, err := r.process.StdinPipe()
	if err != nil {
		return err
	}
	responses, err := r.process.StdoutPipe()
	if err != nil {
		return err
	}
	if err := r.process.Start(); err != nil {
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
	return errors.Join(r.requests.Close(), r.process.Wait())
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
	data, err := r.with("GIT_LFS_SKIP_SMUDGE=1").command(ctx, "cat-file", "--filters", "--path="+name, object).Output()
	if err != nil {
		return nil, fmt.Errorf("its git filter failed: %w", err)
	}
	return data, nil
}

package download

import (
	"bufio"
	"bytes"
	"context"
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/argocd-roster/roster/internal/repo/gitfs"
)

// commit is a downloaded commit, ready to read.
type commit struct {
	id         string
	tree       *gitfs.Tree
	submodules map[string]submodule // by path
}

type submodule struct{ url, commit string }

// openCommit indexes a cached pack in a temporary repository. That repository has no remote, so git cannot fetch
// anything for it, and indexing computes every object's ID from its content.
func (c *Cache) openCommit(ctx context.Context, r record) (*commit, error) {
	if !isCommitID(r.Version) {
		return nil, errDamaged
	}
	// Several revisions often name one commit. The pack is checked first, so that a damaged one is not remembered.
	pack, err := c.store.openBlob(r.Digest)
	if err != nil {
		return nil, err
	}
	defer pack.Close()
	return once(ctx, c.offline, "commit "+r.Version+" "+r.Digest, func() (*commit, error) {
		dir, err := c.tempDir()
		if err != nil {
			return nil, err
		}
		if err := initRepository(ctx, dir); err != nil {
			return nil, err
		}
		if err := localGit(ctx, dir, pack, nil, "index-pack", "--stdin"); err != nil {
			return nil, err
		}
		opened := &commit{id: r.Version}
		opened.submodules, err = c.inspectCommit(ctx, dir, r.Version)
		if err != nil {
			return nil, err
		}
		readSubmoduleURLs(ctx, dir, opened)
		// The tree serves later callers too, so it must outlive this one's context.
		opened.tree, err = gitfs.Checkout(dir).Open(context.WithoutCancel(ctx), r.Version)
		if err != nil {
			return nil, err
		}
		c.onClose(opened.tree.Close)
		return opened, nil
	})
}

// inspectCommit applies the size limits, and finds the submodules. It reads the listing as a stream, because a
// small pack can describe billions of files.
func (c *Cache) inspectCommit(ctx context.Context, dir, id string) (map[string]submodule, error) {
	listing, writer := io.Pipe()
	defer listing.Close()
	go func() { writer.CloseWithError(localGit(ctx, dir, nil, writer, "ls-tree", "-r", "-t", "-l", "-z", id)) }()

	submodules := map[string]submodule{}
	var size treeSize
	for reader := bufio.NewReader(listing); ; {
		line, err := reader.ReadString(0)
		if err == io.EOF {
			return submodules, nil
		}
		if err != nil {
			return nil, err
		}
		about, name, _ := strings.Cut(strings.TrimSuffix(line, "\x00"), "\t")
		var mode, kind, object, length string
		if _, err := fmt.Sscan(about, &mode, &kind, &object, &length); err != nil {
			return nil, err
		}
		if kind == "commit" {
			submodules[name] = submodule{commit: object}
		}
		fileBytes, _ := strconv.ParseInt(length, 10, 64) // only a file has a length
		if err := size.add(fileBytes+int64(len(name)), c.bounds); err != nil {
			return nil, err
		}
	}
}

// readSubmoduleURLs leaves a submodule without a URL if .gitmodules has none for it, or cannot be read.
func readSubmoduleURLs(ctx context.Context, dir string, c *commit) {
	if len(c.submodules) == 0 {
		return
	}
	var listing bytes.Buffer
	_ = localGit(ctx, dir, nil, &listing, "config", "--no-includes", "--blob", c.id+":.gitmodules", "--list", "-z")
	settings := map[string]string{}
	for setting := range strings.SplitSeq(listing.String(), "\x00") {
		key, value, _ := strings.Cut(setting, "\n")
		settings[key] = value
	}
	for key, path := range settings {
		section, isPath := strings.CutSuffix(key, ".path")
		if found, exists := c.submodules[path]; isPath && exists {
			c.submodules[path] = submodule{url: settings[section+".url"], commit: found.commit}
		}
	}
}

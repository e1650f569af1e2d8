package gitfs

import (
	"context"
	"path"
	"sync"
)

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

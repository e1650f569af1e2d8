// Package cleanup keeps track of the temporary files and child processes of this process, so that none outlasts it.
//
// An interrupted run does not unwind. It may be blocked on stdin or on a lock, and it must not go on to print a report
// about the half that it has done. So the signal's handler removes everything itself, and ends the process.
package cleanup

import (
	"os"
	"os/exec"
	"sync"
)

// tracked is what the process has to clean up. Its mutex is never released once the process is ending, which stops
// each goroutine that would create something more, or would see a killed child as a failure.
var tracked = struct {
	sync.Mutex
	paths     map[string]bool
	children  map[*exec.Cmd]bool
	postponed int // how many callers of Postpone handle the signals themselves
}{paths: map[string]bool{}, children: map[*exec.Cmd]bool{}}

// TempDir creates a folder in the system's temporary folder. Remove it when done.
func TempDir(prefix string) (string, error) {
	tracked.Lock()
	defer tracked.Unlock()
	dir, err := os.MkdirTemp("", prefix)
	if err == nil {
		tracked.paths[dir] = true
	}
	return dir, err
}

// TempFile creates a file in a folder. Remove it when done, also if it was renamed.
func TempFile(dir, prefix string) (*os.File, error) {
	tracked.Lock()
	defer tracked.Unlock()
	file, err := os.CreateTemp(dir, prefix)
	if err == nil {
		tracked.paths[file.Name()] = true
	}
	return file, err
}

// Track is for a temporary path that another process may create. Remove it when done.
func Track(path string) {
	tracked.Lock()
	defer tracked.Unlock()
	tracked.paths[path] = true
}

// Remove deletes a temporary file or folder. If that fails, it is tried again when the process ends.
func Remove(path string) {
	if os.RemoveAll(path) != nil {
		return
	}
	tracked.Lock()
	defer tracked.Unlock()
	delete(tracked.paths, path)
}

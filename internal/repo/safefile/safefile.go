// Package safefile replaces several files together. No file is ever half written, and if one file cannot be
// written, none is changed.
package safefile

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/google/renameio/v2"
	"golang.org/x/sys/unix"

	"github.com/argocd-roster/roster/internal/repo/cleanup"
)

// File is a path and its new content.
type File struct {
	Path    string
	Content []byte
}

// Replace writes every file under a temporary name, then renames them in order, and then removes the stale files.
// A full disk or a signal during the writing changes nothing. A later signal does not interrupt the renames.
func Replace(files []File, stale []string) error {
	ctx, resume := cleanup.Postpone()
	defer resume()

	var staged []*renameio.PendingFile
	defer func() {
		for _, pending := range staged {
			_ = pending.Cleanup() // fails for a file that was already renamed
		}
	}()
	for _, f := range files {
		pending, err := stage(f)
		if err != nil {
			return fmt.Errorf("cannot write %s, so nothing was changed: %w", f.Path, err)
		}
		staged = append(staged, pending)
		if ctx.Err() != nil {
			return errors.New("interrupted; nothing was changed")
		}
	}
	for i, f := range files {
		if err := os.Rename(staged[i].Name(), f.Path); err != nil {
			return fmt.Errorf("only %d of %d files were replaced; fix the cause and run the command again: %w", i,
				len(files), err)
		}
	}
	staged = nil
	for _, path := range stale {
		if err := os.Remove(path); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	return nil
}

// stage writes a temporary file in the target's folder, with the target's permissions.
//
// It syncs and closes the file itself. CloseAtomicallyReplace would do that only at the rename, so a full disk could
// show after some files were replaced, and a large fleet would need an open descriptor for every file.
func stage(f File) (*renameio.PendingFile, error) {
	if old, err := os.Lstat(f.Path); err == nil && !old.Mode().IsRegular() {
		return nil, errors.New("it is not a regular file")
	}
	pending, err := renameio.NewPendingFile(f.Path,
		renameio.WithTempDir(filepath.Dir(f.Path)),
		renameio.WithStaticPermissions(0o644),
		renameio.WithExistingPermissions())
	if err != nil {
		return nil, err
	}
	_, err = pending.Write(f.Content)
	err = errors.Join(err, pending.Sync(), pending.Close())
	if err != nil {
		_ = pending.Cleanup()
		return nil, err
	}
	return pending, nil
}

// Lock waits until no other run of Roster holds the folder, and then holds it until unlock is called or the process
// ends. The lock is on the folder itself, so it leaves no file behind. The error is fs.ErrNotExist if there is no
// such folder, which includes one that was removed during the wait.
func Lock(dir string) (unlock func(), err error) {
	folder, err := os.OpenFile(dir, os.O_RDONLY|unix.O_DIRECTORY, 0)
	if err != nil {
		return nil, err
	}
	unlock = func() { _ = folder.Close() } // nothing was written to it
	if err := lockOpened(folder); err != nil {
		unlock()
		return nil, fmt.Errorf("cannot lock %s: %w", dir, err)
	}
	return unlock, nil
}

func lockOpened(folder *os.File) error {
	if err := unix.Flock(int(folder.Fd()), unix.LOCK_EX); err != nil {
		return err
	}
	locked, lockedErr := folder.Stat()
	current, currentErr := os.Stat(folder.Name())
	if err := errors.Join(lockedErr, currentErr); err != nil {
		return err
	}
	if !os.SameFile(locked, current) {
		return fs.ErrNotExist
	}
	return nil
}

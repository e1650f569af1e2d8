// Package safefile changes several files so that none is ever half written, and none changes unless all can.
package safefile

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/signal"
	"path/filepath"
	"syscall"
)

// File is a path and what it is to hold.
type File struct {
	Path    string
	Content []byte
}

// Replace writes every file beside its place, and only then moves them in, in order, and removes the
// stale ones. A full disk or a signal during the writing changes nothing; a later signal waits for the moves.
func Replace(files []File, stale []string) error {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()

	var staged []string
	defer func() {
		for _, temporary := range staged {
			_ = os.Remove(temporary) // gone already, if it was moved in
		}
	}()
	for _, f := range files {
		temporary, err := stage(f)
		if temporary != "" {
			staged = append(staged, temporary)
		}
		if err != nil {
			return fmt.Errorf("cannot write %s, so nothing was changed: %w", f.Path, err)
		}
		if ctx.Err() != nil {
			return errors.New("interrupted; nothing was changed")
		}
	}
	for i, f := range files {
		if err := os.Rename(staged[i], f.Path); err != nil {
			return fmt.Errorf("only %d of %d files were replaced; mend this and run the command again: %w", i, len(files), err)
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

func stage(f File) (temporary string, err error) {
	mode := fs.FileMode(0o644)
	if old, err := os.Lstat(f.Path); err == nil && !old.Mode().IsRegular() {
		return "", errors.New("it is not a regular file")
	} else if err == nil {
		mode = old.Mode().Perm()
	}
	file, err := os.CreateTemp(filepath.Dir(f.Path), ".roster-*.tmp")
	if err != nil {
		return "", err
	}
	_, err = file.Write(f.Content)
	return file.Name(), errors.Join(err, file.Chmod(mode), file.Sync(), file.Close())
}

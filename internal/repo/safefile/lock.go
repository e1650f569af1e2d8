package safefile

import (
	"errors"
	"fmt"
	"io/fs"
	"os"

	"golang.org/x/sys/unix"
)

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

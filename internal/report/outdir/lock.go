package outdir

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/argocd-roster/roster/internal/repo/safefile"
)

// Update creates the folder if needed, and runs update while no other run reads or writes it.
// If update fails, the folders that were created for it are removed.
func Update(dir string, update func() error) error {
	missing := missingFolders(dir)
	unlock, err := createLocked(dir)
	if err != nil {
		return err
	}
	defer unlock()
	err = update()
	if err != nil {
		for _, folder := range missing {
			_ = os.Remove(folder) // a folder that is not empty stays
		}
	}
	return err
}

// Inspect runs inspect while no other run writes the folder. The folder need not exist, and is not created.
func Inspect(dir string, inspect func() error) error {
	unlock, err := safefile.Lock(dir)
	if err == nil {
		defer unlock()
	} else if !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return inspect()
}

// createLocked starts again when the run that it waited for has failed and removed the folder.
func createLocked(dir string) (unlock func(), err error) {
	for {
		if err := os.MkdirAll(dir, 0o755); err != nil {
			return nil, err
		}
		unlock, err = safefile.Lock(dir)
		if !errors.Is(err, fs.ErrNotExist) {
			return unlock, err
		}
	}
}

// missingFolders lists the folder and those above it that do not exist, deepest first.
func missingFolders(dir string) (missing []string) {
	for ; ; dir = filepath.Dir(dir) {
		if _, err := os.Lstat(dir); !errors.Is(err, fs.ErrNotExist) {
			return missing
		}
		missing = append(missing, dir)
	}
}

package repo

import (
	"io/fs"
	"strings"
)

// Mount returns a file system that has another one at a folder. Its top folder does not list that one.
func Mount(outer fs.FS, folder string, inner fs.FS) fs.FS { return &mounted{outer, inner, folder} }

type mounted struct {
	outer, inner fs.FS
	folder       string
}

func (m *mounted) locate(name string) (fs.FS, string) {
	if name == m.folder {
		return m.inner, "."
	}
	if below, isInside := strings.CutPrefix(name, m.folder+"/"); isInside {
		return m.inner, below
	}
	return m.outer, name
}

func (m *mounted) Open(name string) (fs.File, error) {
	fsys, name := m.locate(name)
	return fsys.Open(name)
}

func (m *mounted) Stat(name string) (fs.FileInfo, error)      { return fs.Stat(m.locate(name)) }
func (m *mounted) Lstat(name string) (fs.FileInfo, error)     { return fs.Lstat(m.locate(name)) }
func (m *mounted) ReadLink(name string) (string, error)       { return fs.ReadLink(m.locate(name)) }
func (m *mounted) ReadDir(name string) ([]fs.DirEntry, error) { return fs.ReadDir(m.locate(name)) }

package download

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"sync"
	"syscall"

	"github.com/google/renameio/v2"

	"github.com/argocd-roster/roster/internal/repo/cleanup"
)

// store is the cache's folder. It holds blobs, named by their SHA-256, and records that point to them. Every file
// appears by one rename, and a blob before its record, so concurrent and killed runs need no lock and no repair.
//
// What was downloaded without credentials is also linked into the folder public, which a CI system may share with
// every pull request. That folder is a complete cache by itself.
//
// go-internal's cache cannot replace it: that writes files in place and readable by all, and expires them after 5 days.
type store struct {
	dir      string // "" without a home folder
	writable func() error
}

// record is what a request resolved to.
type record struct {
	Version     string `json:"version,omitempty"` // a chart's version, a commit, or the digest of an OCI manifest
	Digest      string `json:"digest"`            // of the blob
	MediaType   string `json:"mediaType,omitempty"`
	StaleDigest string `json:"staleDigest,omitempty"` // what a chart's index says, if that is not the archive's digest
	Public      bool   `json:"public,omitempty"`      // it was downloaded without credentials
}

// The parts of the cache's folder.
const (
	everything = "v1"
	public     = "public/v1"
	partial    = "v1/partial"
)

var contentFolders = []string{everything + "/records", everything + "/blobs", public + "/records", public + "/blobs"}

var (
	errNotCached = errors.New("it is not in the cache")
	errDamaged   = errors.New("the copy in the cache is damaged; run with --fetch to replace it")
)

func newStore(dir string) *store {
	userDir, err := os.UserCacheDir()
	if dir == "" && err != nil {
		return &store{writable: func() error { return fmt.Errorf("%w; pass --cache-dir", err) }}
	}
	s := &store{dir: cmp.Or(dir, filepath.Join(userDir, "roster"))}
	s.writable = sync.OnceValue(s.prepare)
	return s
}

// prepare creates the folders.
func (s *store) prepare() error {
	for _, name := range append([]string{partial}, contentFolders...) {
		if err := os.MkdirAll(filepath.Join(s.dir, name), 0o700); err != nil {
			return err
		}
	}
	// CI systems often keep their caches inside the checkout.
	ignoreAll := []byte("*\n")
	return errors.Join(s.replace(everything, ".gitignore", ignoreAll), s.replace(public, ".gitignore", ignoreAll))
}

func (s *store) replace(part, name string, data []byte) error {
	tempDir := renameio.WithTempDir(filepath.Join(s.dir, partial))
	return renameio.WriteFile(filepath.Join(s.dir, part, name), data, 0o600, tempDir)
}

func recordName(key string) string { return fmt.Sprintf("records/%x.json", sha256.Sum256([]byte(key))) }

func blobName(digest string) (string, error) {
	var sum []byte
	if _, err := fmt.Sscanf(digest, "sha256:%x", &sum); err != nil {
		return "", errDamaged
	}
	return "blobs/" + hex.EncodeToString(sum), nil
}

func (s *store) open(name string) (*os.File, error) {
	s.markUsed(name)
	file, err := s.openIn(everything, name)
	if errors.Is(err, errNotCached) {
		return s.openIn(public, name)
	}
	return file, err
}

func (s *store) openIn(part, name string) (*os.File, error) {
	if s.dir == "" {
		return nil, errNotCached // without a home folder there is no cache, which matters only to a download
	}
	file, err := os.OpenInRoot(filepath.Join(s.dir, part), name)
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) {
		return nil, errNotCached
	}
	return file, err
}

func (s *store) readRecord(key string) (r record, _ error) {
	file, err := s.open(recordName(key))
	if err != nil {
		return r, err
	}
	defer file.Close()
	if err := json.NewDecoder(file).Decode(&r); err != nil {
		return r, errDamaged
	}
	return r, nil
}

func (s *store) writeRecord(key string, r record) error {
	if err := s.writable(); err != nil {
		return err
	}
	data, _ := json.Marshal(r) // it has only strings and a boolean
	if err := s.replace(everything, recordName(key), data); err != nil {
		return err
	}
	// Without hard links, a run that has only the public folder downloads it again.
	if !r.Public || !s.linkIntoPublic(r.Digest) {
		return nil
	}
	return s.replace(public, recordName(key), data)
}

// linkIntoPublic reports whether the public folder has the blob afterwards.
func (s *store) linkIntoPublic(digest string) bool {
	name, err := blobName(digest)
	if err != nil {
		return false
	}
	from, to := filepath.Join(s.dir, everything, name), filepath.Join(s.dir, public, name)
	if _, err := os.Stat(from); err == nil {
		_ = os.Remove(to) // it may be a damaged copy
		_ = os.Link(from, to)
	}
	_, err = os.Stat(to)
	return err == nil
}

// openBlob verifies a blob, and returns it at its start.
func (s *store) openBlob(digest string) (*os.File, error) {
	name, err := blobName(digest)
	if err != nil {
		return nil, err
	}
	file, err := s.open(name)
	if err != nil {
		return nil, err
	}
	hash := sha256.New()
	_, err = io.Copy(hash, file)
	if err == nil && fmt.Sprintf("sha256:%x", hash.Sum(nil)) != digest {
		err = errDamaged
	}
	if err == nil {
		_, err = file.Seek(0, io.SeekStart)
	}
	if err != nil {
		return nil, errors.Join(err, file.Close())
	}
	return file, nil
}

func (s *store) hasBlob(digest string) bool {
	file, err := s.openBlob(digest)
	return err == nil && file.Close() == nil
}

func (s *store) hasPublicBlob(digest string) bool {
	name, err := blobName(digest)
	if err != nil {
		return false
	}
	file, err := s.openIn(public, name)
	return err == nil && file.Close() == nil && s.hasBlob(digest)
}

func (s *store) readBlob(digest string) ([]byte, error) {
	file, err := s.openBlob(digest)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return io.ReadAll(file)
}

// tempFile is in the cache, since the system's temporary folder may be in memory. Remove it with cleanup.Remove.
func (s *store) tempFile() (*os.File, error) {
	if err := s.writable(); err != nil {
		return nil, err
	}
	return cleanup.TempFile(filepath.Join(s.dir, partial), "blob")
}

// writeBlob stores what a function writes, unless it fails, and returns the digest.
func (s *store) writeBlob(write func(io.Writer) error) (string, error) {
	// The name is known only at the end, which renameio does not allow.
	file, err := s.tempFile()
	if err != nil {
		return "", err
	}
	defer cleanup.Remove(file.Name())
	hash := sha256.New()
	err = write(io.MultiWriter(file, hash))
	if err := errors.Join(err, file.Close()); err != nil {
		return "", err
	}
	sum := hex.EncodeToString(hash.Sum(nil))
	return "sha256:" + sum, os.Rename(file.Name(), filepath.Join(s.dir, everything, "blobs", sum))
}

package download

import (
	"archive/tar"
	"cmp"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"

	ocispec "github.com/opencontainers/image-spec/specs-go/v1"

	"github.com/argocd-roster/roster/internal/repo"
)

// Artifact returns the files of an OCI artifact, which a source names by an oci:// URL. The revision is a tag, a
// range of tags or a digest. The result's Commit is the manifest's digest.
func (c *Client) Artifact(ctx context.Context, url, revision string) (repo.Repository, error) {
	from, err := parseAs(url, "oci")
	if err != nil {
		return repo.Repository{}, err
	}
	revision = cmp.Or(revision, "latest")
	return obtain(ctx, c, item[repo.Repository]{
		key:      fmt.Sprintf("artifact %q %q", from.key(), revision),
		from:     []address{from},
		what:     describe(from.display(), revision),
		pinned:   isDigest(revision),
		download: func(granted access) (record, error) { return granted.pullArtifact(ctx, from, revision) },
		load: func(r record) (repo.Repository, error) {
			files, err := c.cache.unpack(r)
			artifact := repo.FromFS(files)
			artifact.Commit = r.Version
			return artifact, err
		},
	})
}

func (a access) pullArtifact(ctx context.Context, from address, revision string) (record, error) {
	r, err := a.ociRepository(from)
	if err != nil {
		return record{}, err
	}
	reference := revision
	if repo.IsRange(revision) {
		reference, err = a.resolveTag(ctx, r, func(tags []string) string { return highestMatch(tags, "", revision) })
		if err != nil {
			return record{}, err
		}
	}
	layer, manifest, err := r.pull(ctx, reference, isArchive, r.cache.bounds.repository)
	layer.Version = manifest
	return layer, err
}

func isArchive(layer ocispec.Descriptor) bool {
	hasSuffix := func(suffix string) bool { return strings.HasSuffix(layer.MediaType, suffix) }
	return slices.ContainsFunc([]string{"tar", "tar+gzip", "tar.gzip"}, hasSuffix)
}

// unpack extracts a layer into a temporary folder. A chart's own folder becomes the root, as in Argo CD.
func (c *Cache) unpack(layer record) (fs.FS, error) {
	blob, err := c.store.openBlob(layer.Digest)
	if err != nil {
		return nil, err
	}
	defer blob.Close()
	var archive io.Reader = blob
	if strings.HasSuffix(layer.MediaType, "gzip") {
		archive, err = gzip.NewReader(blob)
		if err != nil {
			return nil, fmt.Errorf("the layer is not a gzip archive: %w", err)
		}
	}
	dir, err := c.tempDir()
	if err != nil {
		return nil, err
	}
	root, err := os.OpenRoot(dir)
	if err != nil {
		return nil, err
	}
	c.onClose(root.Close)
	if err := c.extract(tar.NewReader(archive), root); err != nil {
		return nil, err
	}
	if layer.MediaType != chartLayer {
		return root.FS(), nil
	}
	top, err := fs.ReadDir(root.FS(), ".")
	if err != nil || len(top) != 1 || !top[0].IsDir() {
		return nil, errors.New("the chart's archive does not hold exactly one folder")
	}
	return fs.Sub(root.FS(), top[0].Name())
}

func (c *Cache) extract(archive *tar.Reader, root *os.Root) error {
	var size treeSize
	for {
		header, err := archive.Next()
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil {
			return fmt.Errorf("the layer is not a tar archive: %w", err)
		}
		if err := size.add(header.Size, c.bounds); err != nil {
			return err
		}
		if err := extractEntry(archive, header, root); err != nil {
			return fmt.Errorf("cannot unpack %q: %w", header.Name, err)
		}
	}
}

func extractEntry(content io.Reader, header *tar.Header, root *os.Root) error {
	name := path.Clean(strings.TrimLeft(header.Name, "/"))
	if err := root.MkdirAll(path.Dir(name), 0o700); err != nil {
		return err
	}
	switch header.Typeflag {
	case tar.TypeDir:
		return root.MkdirAll(name, 0o700)
	case tar.TypeSymlink:
		return root.Symlink(header.Linkname, name) // the root refuses to follow one that leads out
	case tar.TypeReg:
		file, err := root.Create(name)
		if err != nil {
			return err
		}
		_, err = io.Copy(file, content)
		return errors.Join(err, file.Close())
	}
	return nil
}

// treeSize counts the entries of an archive or a commit against the limits.
type treeSize struct{ entries, bytes int64 }

func (s *treeSize) add(bytes int64, within bounds) error {
	if bytes > within.repository-s.bytes {
		return tooLarge("the unpacked content", within.repository)
	}
	s.bytes += bytes
	s.entries++
	if s.entries > within.entries {
		return fmt.Errorf("it has more than %d files and folders", within.entries)
	}
	return nil
}

// Package helm renders charts in a worker, as `helm template --include-crds` does, but with no network
// and no file outside the given file system.
package helm

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"helm.sh/helm/v3/pkg/chart"
	"helm.sh/helm/v3/pkg/chart/loader"
	"helm.sh/helm/v3/pkg/ignore"

	"github.com/argocd-roster/roster/internal/core/limit"
	"github.com/argocd-roster/roster/internal/core/lists"
	"github.com/argocd-roster/roster/internal/core/object"
	"github.com/argocd-roster/roster/internal/core/source"
)

// Chart is a chart's files.
type Chart struct {
	Path     string // in the file system
	archived bool
	files    []*loader.BufferedFile
	origins  map[string]string // in a Source, where each file is in the repository
	// oversized is a file of a Source that is beyond Helm's limit, as a path in the repository, or "".
	oversized string
	// missing are the dependencies of a Source that Roster does not have.
	missing []missingDependency

	digest [sha256.Size]byte // of all that a worker keeps of it
	size   int
	shared Shared
	// largeDocuments are those of its first render, by digest. Most are CRDs, which a worker need not send again.
	largeDocuments atomic.Pointer[map[[sha256.Size]byte][]byte]
	crds           sync.Map // decoded, by the SHA-256 of their JSON
}

// measure sets the digest and the size.
func (c *Chart) measure() {
	c.digest = c.digestOf(c.files)
	for _, file := range c.files {
		c.size += len(file.Data)
	}
}

func (c *Chart) digestOf(files []*loader.BufferedFile) [sha256.Size]byte {
	digest := sha256.New()
	for _, file := range files {
		fmt.Fprintf(digest, "%q %q %d\n", file.Name, c.origins[file.Name], len(file.Data))
		digest.Write(file.Data)
	}
	return [sha256.Size]byte(digest.Sum(nil))
}

// ErrTooLarge is returned for a chart beyond limit.ChartBytes.
var ErrTooLarge = errors.New("the chart unpacks to more than " + limit.Size(limit.ChartBytes))

// Load reads a chart's folder or archive.
func Load(fsys fs.FS, name string) (*Chart, error) {
	resolved, err := source.RealPath(fsys, name)
	if err != nil {
		return nil, err
	}
	info, err := fs.Stat(fsys, resolved)
	if err != nil {
		return nil, err
	}
	c := &Chart{Path: resolved, archived: !info.IsDir()}
	if c.archived {
		err = c.readArchive(fsys)
	} else {
		err = c.readFolder(fsys)
	}
	if err != nil {
		return nil, err
	}
	if _, err := unpackedSize(c.files, limit.ChartBytes, 0); err != nil {
		return nil, err
	}
	built, err := loader.LoadFiles(c.files)
	if err != nil {
		return nil, err
	}
	c.measure()
	return c, cmp.Or(checkInstallable(built.Metadata.Type), usable(built))
}

func (c *Chart) readArchive(fsys fs.FS) error {
	data, err := source.ReadFile(fsys, c.Path)
	if err == nil {
		c.files, err = unpack(data)
	}
	return err
}

// unpack recognises Helm's own size limits by their message, since Helm has no error values for them.
func unpack(archive []byte) ([]*loader.BufferedFile, error) {
	files, err := loader.LoadArchiveFiles(bytes.NewReader(archive))
	if err != nil && strings.Contains(err.Error(), "larger than the maximum") {
		return nil, fmt.Errorf("%w, or one of its files to more than %s", ErrTooLarge, limit.Size(int(loader.MaxDecompressedFileSize)))
	}
	return files, err
}

func (c *Chart) readFolder(fsys fs.FS) error {
	text, err := source.ReadFile(fsys, path.Join(c.Path, ignore.HelmIgnore))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	rules, err := ignore.Parse(bytes.NewReader(text))
	if err != nil {
		return fmt.Errorf("%s: %w", ignore.HelmIgnore, err)
	}
	rules.AddDefaults()
	size := 0
	return source.Subtree(fsys, c.Path, rules.Ignore, func(name string, data []byte) error {
		c.files = append(c.files, &loader.BufferedFile{Name: name, Data: bytes.TrimPrefix(data, []byte("\xef\xbb\xbf"))})
		size += len(data)
		if size > limit.ChartBytes {
			return ErrTooLarge
		}
		return nil
	})
}

// unpackedSize bounds the archives within a chart together; Helm bounds only each by itself.
func unpackedSize(files []*loader.BufferedFile, maxSize, depth int) (size int, err error) {
	if depth > limit.ArchiveNesting {
		return 0, fmt.Errorf("%w: archives are nested more than %d deep", source.ErrSprawling, limit.ArchiveNesting)
	}
	for _, file := range files {
		size += len(file.Data)
		if strings.HasSuffix(file.Name, ".tgz") && path.Base(path.Dir(file.Name)) == "charts" {
			inner, err := unpack(file.Data)
			if err != nil {
				return 0, fmt.Errorf("%s: %w", file.Name, err)
			}
			innerSize, err := unpackedSize(inner, maxSize-size, depth+1)
			if err != nil {
				return 0, err
			}
			size += innerSize
		}
		if size > maxSize {
			return 0, ErrTooLarge
		}
	}
	return size, nil
}

func usable(c *chart.Chart) error {
	for _, wanted := range c.Metadata.Dependencies {
		if !slices.ContainsFunc(c.Dependencies(), func(sub *chart.Chart) bool { return sub.Name() == wanted.Name }) {
			return fmt.Errorf("the dependency %s is not in charts/; run `helm dependency build` and commit the result", wanted.Name)
		}
	}
	return selfContained(c)
}

// selfContained refuses a values.schema.json that would make Helm fetch a URL or read a file.
func selfContained(c *chart.Chart) error {
	outside, err := outsideReference(c.Schema)
	if err != nil && len(c.Schema) > 0 {
		return fmt.Errorf("values.schema.json of %s is not JSON: %w", c.Name(), err)
	}
	if outside != "" {
		return fmt.Errorf("values.schema.json of %s refers to %s, and Roster fetches nothing; copy that schema into it", c.Name(), outside)
	}
	return cmp.Or(lists.Map(c.Dependencies(), selfContained)...)
}

// offlineSchema drops a values.schema.json that would make Helm fetch a URL or read a file.
func offlineSchema(data []byte) []byte {
	if outside, _ := outsideReference(data); outside != "" { // Helm reports a broken schema
		return nil
	}
	return data
}

var needsNoFetch = regexp.MustCompile(`^(#.*|https?://json-schema\.org/(draft-0[467]/|draft/(2019-09|2020-12)/)?schema#?)?$`)

// outsideReference returns the first URL or file that a schema refers to, or "".
func outsideReference(data []byte) (outside string, _ error) {
	var schema any
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber() // as Helm does: what it can read must not go unchecked
	err := decoder.Decode(&schema)
	keys := []string{"$ref", "$dynamicRef", "$recursiveRef", "$schema"}
	object.Walk(schema, nil, func(path []string, target string) {
		if len(path) > 0 && slices.Contains(keys, path[len(path)-1]) && !needsNoFetch.MatchString(target) {
			outside = cmp.Or(outside, target)
		}
	})
	return outside, err
}

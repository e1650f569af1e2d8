package download

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"

	"github.com/argocd-roster/roster/internal/core/lists"
	"github.com/argocd-roster/roster/internal/repo/cleanup"
)

// index is the part of an index.yaml that locates charts. It lasts for one run, and is never in the cache.
type index struct {
	APIVersion string `yaml:"apiVersion"`
	Entries    map[string][]indexEntry
}

type indexEntry struct {
	Version, Digest string
	URLs            []string
}

// notInIndex is the error for a chart or a version that a current index lacks. Argo CD fails on it too.
type notInIndex struct{ error }

// findInIndex returns the entry that Helm picks for a version or a range.
func (a access) findInIndex(ctx context.Context, repository address, name, version string) (indexEntry, error) {
	charts, err := a.index(ctx, repository, "")
	if err != nil {
		return indexEntry{}, err
	}
	if entry, err := charts.find(name, version); err == nil {
		return entry, nil
	}
	// A proxy or a CDN may have answered with a copy from before the version was published.
	charts, err = a.index(ctx, repository, "no-cache")
	if err != nil {
		return indexEntry{}, err
	}
	entry, err := charts.find(name, version)
	if err == nil || a.withholdsCredentials(repository) { // with them, a server may list more
		return entry, err
	}
	return indexEntry{}, notInIndex{err}
}

func (i *index) find(name, version string) (indexEntry, error) {
	entries := i.Entries[name]
	if len(entries) == 0 {
		return indexEntry{}, errors.New("the repository has no chart of that name")
	}
	versions := lists.Map(entries, func(entry indexEntry) string { return entry.Version })
	match := helmMatch(versions, version)
	if match == "" {
		newest := cmp.Or(helmMatch(versions, "*"), helmMatch(versions, "*-0"), "none")
		return indexEntry{}, fmt.Errorf("no version of the chart matches (newest: %s)", newest)
	}
	return lists.Find(entries, func(entry indexEntry) bool { return entry.Version == match }), nil
}

// index downloads a repository's index, once for each value of the header Cache-Control.
func (a access) index(ctx context.Context, repository address, cacheControl string) (*index, error) {
	cache := a.client.cache
	return once(ctx, a.client, fmt.Sprintf("index %q %q", repository.key(), cacheControl), func() (*index, error) {
		file, err := resolveReference(repository, "index.yaml")
		if err != nil {
			return nil, err
		}
		header := http.Header{}
		if cacheControl != "" {
			header.Set("Cache-Control", cacheControl)
		}
		onDisk, err := cache.store.tempFile()
		if err != nil {
			return nil, err
		}
		defer cleanup.Remove(onDisk.Name())
		defer onDisk.Close()
		err = a.get(ctx, fileRequest{repository, file, header}, func(response *http.Response) error {
			if err := empty(onDisk); err != nil {
				return err
			}
			return copyBody(onDisk, response, file, cache.bounds.index)
		})
		if err != nil {
			return nil, err
		}
		size, err := onDisk.Seek(0, io.SeekEnd)
		if err != nil {
			return nil, err
		}

		cache.parsing.Lock()
		defer cache.parsing.Unlock()
		parsed, err := parseIndex(io.NewSectionReader(onDisk, 0, size), cache.bounds)
		if err != nil {
			return nil, fmt.Errorf("%s %w", file.display(), err)
		}
		return parsed, nil
	})
}

// empty drops what an earlier attempt has written.
func empty(file *os.File) error {
	_, err := file.Seek(0, io.SeekStart)
	return errors.Join(err, file.Truncate(0))
}

// resolveReference resolves a URL in an index. As in Helm, a relative one keeps the repository's query.
func resolveReference(repository address, reference string) (address, error) {
	parsed, err := url.Parse(reference)
	if err != nil {
		return address{}, errInvalidURL
	}
	resolved := repository.JoinPath("/").ResolveReference(parsed)
	if !parsed.IsAbs() && parsed.Host == "" {
		resolved.RawQuery = cmp.Or(repository.RawQuery, parsed.RawQuery)
	}
	return parseAddress(resolved.String())
}

// archiveURL returns where an entry's archive is.
func (e indexEntry) archiveURL(repository address) (address, error) {
	if len(e.URLs) == 0 {
		return address{}, errors.New("the index has no URL for the chart")
	}
	file, err := resolveReference(repository, e.URLs[0])
	if err != nil || file.Scheme == "file" || file.Scheme == "ssh" {
		return address{}, errors.New("the index has a URL for the chart that is not https, http or oci")
	}
	return file, nil
}

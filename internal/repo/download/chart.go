package download

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/Masterminds/semver/v3"
	"go.yaml.in/yaml/v3"

	"github.com/argocd-roster/roster/internal/core/lists"
	"github.com/argocd-roster/roster/internal/repo"
)

// Chart is a packed Helm chart.
type Chart struct {
	Archive []byte // shared between callers, who must not change it
	Version string // the one that the requested range resolved to
	Digest  string // of the archive
}

// Chart returns a chart from a Helm repository (http or https) or an OCI registry (oci://, or no scheme).
// The version may be a range.
func (c *Client) Chart(ctx context.Context, repoURL, name, version string) (*Chart, error) {
	from, err := parseAs(repoURL, "https", "http", "oci")
	if err != nil {
		return nil, err
	}
	names := []address{from}
	if from.Scheme == "oci" {
		names = append(names, ociChild(from, name))
	}
	return obtain(ctx, c, item[*Chart]{
		key:    chartKey(from, name, version),
		from:   names,
		what:   describe(from.display(), name, version),
		pinned: isExactVersion(version) || isDigest(version),
		download: func(granted access) (r record, err error) {
			if from.Scheme == "oci" {
				r, _, err = granted.pullChart(ctx, ociChild(from, name), version)
			} else {
				r, err = granted.indexedChart(ctx, from, name, version)
			}
			if err != nil {
				return r, err
			}
			if err := c.cache.checkArchive(r.Digest); err != nil {
				return r, err
			}
			// Pinning a range to the version that it gave then needs no download.
			return r, c.cache.store.writeRecord(chartKey(from, name, r.Version), r)
		},
		load: func(r record) (*Chart, error) {
			archive, err := c.cache.store.readBlob(r.Digest)
			return &Chart{Archive: archive, Version: r.Version, Digest: r.Digest}, err
		},
	})
}

func chartKey(repository address, name, version string) string {
	return fmt.Sprintf("helm chart %q %q %q", repository.key(), name, version)
}

// isExactVersion is false for 1.2, which Helm reads as 1.2.x.
func isExactVersion(version string) bool {
	_, err := semver.StrictNewVersion(strings.TrimPrefix(version, "v"))
	return err == nil
}

// highestMatch returns the name with the prefix that Helm picks: an equal string, or else the highest in the range.
func highestMatch(names []string, prefix, wanted string) string {
	if wanted != "" && slices.Contains(names, prefix+wanted) {
		return prefix + wanted
	}
	return repo.NewestIn(names, prefix, cmp.Or(wanted, "*"))
}

// checkArchive refuses what is no chart archive, such as a sign-in page, and one that unpacks past the limit.
func (c *Cache) checkArchive(digest string) error {
	file, err := c.store.openBlob(digest)
	if err != nil {
		return err
	}
	defer file.Close()
	unpacked, err := gzip.NewReader(file)
	if err != nil {
		return errors.New("the server sent something other than a chart archive")
	}
	return copyAtMost(io.Discard, unpacked, "the unpacked chart", c.bounds.chart)
}

// index is the part of an index.yaml that locates charts.
type index struct {
	APIVersion string `yaml:"apiVersion"`
	Entries    map[string][]indexEntry
}

type indexEntry struct {
	Version, Digest string
	URLs            []string
}

func (a access) index(ctx context.Context, repository address) (*index, error) {
	return once(ctx, a.client, "index "+repository.key(), func() (*index, error) {
		file, err := resolveReference(repository, "index.yaml")
		if err != nil {
			return nil, err
		}
		data, err := a.get(ctx, repository, file, a.client.cache.bounds.index, nil)
		if err != nil {
			return nil, err
		}
		a.client.cache.parsing.Lock()
		defer a.client.cache.parsing.Unlock()
		var parsed index
		if err := yaml.NewDecoder(bytes.NewReader(data)).Decode(&parsed); err != nil || parsed.APIVersion == "" {
			return nil, fmt.Errorf("%s is not the index of a chart repository", file.display())
		}
		return &parsed, nil
	})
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

func (a access) indexedChart(ctx context.Context, repository address, name, version string) (record, error) {
	charts, err := a.index(ctx, repository)
	if err != nil {
		return record{}, err
	}
	entries := charts.Entries[name]
	if len(entries) == 0 {
		return record{}, errors.New("the repository has no chart of that name")
	}
	versions := lists.Map(entries, func(entry indexEntry) string { return entry.Version })
	match := highestMatch(versions, "", version)
	if match == "" {
		return record{}, errors.New("no version of the chart matches")
	}
	entry := entries[slices.Index(versions, match)]
	if len(entry.URLs) == 0 {
		return record{}, errors.New("the index has no URL for the chart")
	}
	file, err := resolveReference(repository, entry.URLs[0])
	if err != nil || file.Scheme == "file" || file.Scheme == "ssh" {
		return record{}, errors.New("the index has a URL for the chart that is not https, http or oci")
	}

	expected := ""
	if entry.Digest != "" {
		expected = "sha256:" + strings.TrimPrefix(strings.ToLower(entry.Digest), "sha256:")
	}
	// Only this version's own archive is used again. An index may give several versions the same digest by mistake.
	store := a.client.cache.store
	if cached, err := store.readRecord(chartKey(repository, name, entry.Version)); err == nil && cached.Digest == expected && store.hasBlob(expected) {
		return cached, nil
	}
	archive := record{Public: true}
	if file.Scheme == "oci" {
		archive, err = a.archiveFromRegistry(ctx, file, entry.Version, expected)
	} else {
		archive.Digest, err = a.archiveFromServer(ctx, repository, file, expected)
	}
	isPublic := archive.Public && a.isAnonymous(repository) && file.User == nil
	return record{Version: entry.Version, Digest: archive.Digest, Public: isPublic}, err
}

func (a access) archiveFromServer(ctx context.Context, repository, file address, expected string) (string, error) {
	// Some servers label a .tgz as gzip-encoded, and Go would then unpack it.
	header := http.Header{"Accept-Encoding": {"identity"}}
	archive, err := a.get(ctx, repository, file, a.client.cache.bounds.chart, header)
	if err != nil {
		return "", err
	}
	if actual := digestOf(archive); expected != "" && actual != expected {
		return "", wrongDigest(actual, expected)
	}
	return a.client.cache.store.writeBytes(archive)
}

// archiveFromRegistry follows an index entry such as oci://registry/charts/web:1.2.3.
func (a access) archiveFromRegistry(ctx context.Context, file address, version, expected string) (record, error) {
	if err := a.follow(file); err != nil {
		return record{}, err
	}
	if name, tag, tagged := strings.Cut(file.Path, ":"); tagged {
		file.Path, version = name, tag
	}
	registryAccess := access{client: a.client, trusted: a.client.trusts(file)}
	pulled, manifestDigest, err := registryAccess.pullChart(ctx, file, version)
	if err == nil && expected != "" && expected != pulled.Digest && expected != manifestDigest {
		return record{}, wrongDigest(pulled.Digest, expected)
	}
	return pulled, err
}

func wrongDigest(actual, expected string) error {
	return fmt.Errorf("the archive has the digest %s, but the index says %.80q", actual, expected)
}

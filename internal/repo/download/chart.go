package download

import (
	"cmp"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
)

// Chart is a packed Helm chart.
type Chart struct {
	Archive []byte // shared between callers, who must not change it
	Version string // the one that the requested range resolved to
	Digest  string // of the archive
}

// Chart returns a chart from a Helm repository (http or https) or an OCI registry (oci://, or no scheme).
// The version may be a range. In a registry, the name may have a tag or a digest, as in web@sha256:...
func (c *Client) Chart(ctx context.Context, repoURL, name, version string) (*Chart, error) {
	from, err := parseAs(repoURL, "https", "http", "oci")
	if err != nil {
		return nil, err
	}
	it := item[*Chart]{
		key:    chartKey(from, name, version),
		from:   []address{from},
		what:   describe(from.display(), name, version),
		pinned: isExactVersion(version) || isDigest(version),
		load:   func(r record) (*Chart, error) { return c.cache.loadChart(from, name, r) },
	}
	fetch := func(granted access) (record, error) { return granted.indexedChart(ctx, from, name, version) }
	if from.Scheme == "oci" {
		chart := parseChartReference(ociChild(from, name))
		it.from = append(it.from, chart.repository)
		it.pinned = it.pinned || isDigest(chart.digest)
		fetch = func(granted access) (record, error) {
			pulled, _, err := granted.pullChart(ctx, chart, version)
			return pulled, err
		}
	} else {
		it.probe = func(ctx context.Context, base access) { base.visitChart(ctx, from, name, version) }
	}
	it.download = func(granted access) (record, error) {
		r, err := fetch(granted)
		if err != nil {
			return r, err
		}
		if err := c.cache.checkArchive(r.Digest); err != nil {
			return r, err
		}
		// Pinning a range to the version that it gave then needs no download.
		return r, c.cache.store.writeRecord(chartKey(from, name, r.Version), r)
	}
	return obtain(ctx, c, it)
}

func (c *Cache) loadChart(repository address, name string, r record) (*Chart, error) {
	archive, err := c.store.readBlob(r.Digest)
	if err == nil && r.StaleDigest != "" {
		c.warn(fmt.Sprintf(
			"the archive of %q has the digest %s, but the index says %.80q; it is used, as Helm would use it",
			describe(repository.display(), name, r.Version), r.Digest, r.StaleDigest))
	}
	return &Chart{Archive: archive, Version: r.Version, Digest: r.Digest}, err
}

func chartKey(repository address, name, version string) string {
	return fmt.Sprintf("helm chart %q %q %q", repository.key(), name, version)
}

// checkArchive refuses a file that is not a chart archive, such as a sign-in page, and one that unpacks past the limit.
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

func (a access) indexedChart(ctx context.Context, repository address, name, version string) (record, error) {
	entry, err := a.findInIndex(ctx, repository, name, version)
	if err != nil {
		return record{}, err
	}
	file, err := entry.archiveURL(repository)
	if err != nil {
		return record{}, err
	}
	listed := ""
	if entry.Digest != "" {
		listed = "sha256:" + strings.TrimPrefix(strings.ToLower(entry.Digest), "sha256:")
	}
	// Only this version's own archive is used again. An index may give several versions the same digest by mistake.
	store := a.client.cache.store
	cached, err := store.readRecord(chartKey(repository, name, entry.Version))
	isUnchanged := err == nil && listed != "" && (listed == cached.Digest || listed == cached.StaleDigest)
	if isUnchanged && store.hasBlob(cached.Digest) {
		cached.StaleDigest = staleDigest(listed, cached.Digest)
		return cached, nil
	}

	archive, manifestDigest, err := a.archive(ctx, repository, file, entry.Version)
	return record{
		Version:     entry.Version,
		Digest:      archive.Digest,
		StaleDigest: staleDigest(listed, archive.Digest, manifestDigest),
		Public:      archive.Public && a.isAnonymous(repository) && file.User == nil,
	}, err
}

// staleDigest returns the digest that an index lists, unless it is right. Helm does not check it, and so many indexes
// keep the digest of an archive that was packed again.
func staleDigest(listed string, actual ...string) string {
	if slices.Contains(actual, listed) {
		return ""
	}
	return listed
}

// archive stores the file that an index entry names, which may be oci://registry/charts/web:1.2.3@sha256:...
func (a access) archive(
	ctx context.Context, repository, file address, version string,
) (_ record, manifest string, _ error) {
	if file.Scheme != "oci" {
		// Some servers label a .tgz as gzip-encoded, and Go would then unpack it.
		header := http.Header{"Accept-Encoding": {"identity"}}
		digest, err := a.store(ctx, fileRequest{repository, file, header}, a.client.cache.bounds.chart)
		return record{Digest: digest, Public: true}, "", err
	}
	if err := a.follow(file); err != nil {
		return record{}, "", err
	}
	chart := parseChartReference(file)
	registryAccess := access{client: a.client, trusted: a.client.trusts(chart.repository)}
	return registryAccess.pullChart(ctx, chart, cmp.Or(chart.tag, version))
}

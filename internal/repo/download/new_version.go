package download

import (
	"context"
	"net/http"
	"slices"
	"strings"

	"github.com/argocd-roster/roster/internal/core/lazy"
	"github.com/argocd-roster/roster/internal/core/lists"
)

// route is a download of the base, with the way to find the hosts that it leads to.
type route struct {
	from address
	// probe makes the download's requests again, but reads no archive. So the result is the same whether or not the
	// download came from the cache, and nothing in the cache can allow a host.
	probe func(context.Context, access)
}

// rememberRoute ignores a restricted client's downloads, since a pull request chooses those.
func (c *Client) rememberRoute(key string, r route) {
	if c.base != nil || r.probe == nil {
		return
	}
	c.cache.mutex.Lock()
	defer c.cache.mutex.Unlock()
	c.cache.routes[key] = r
}

func (c *Cache) baseRoutes() []route {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	return lists.SortedValues(c.routes)
}

// inheritedOrigins returns where the base's downloads lead, for those whose URL is another version of this one.
func (c *Client) inheritedOrigins(ctx context.Context, newVersion address) []string {
	var origins []string
	probing := access{client: c.cache.trusted, trusted: true}
	probing.observe = func(to address) { origins = append(origins, to.origin()) }
	for _, r := range c.cache.baseRoutes() {
		if c.baseUses(r.from) && differsOnlyInVersion(r.from, newVersion) {
			r.probe(ctx, probing)
		}
	}
	return origins
}

// visit follows the redirects of a file, and reads none of it. An answer such as 404 at their end does not matter.
func (a access) visit(ctx context.Context, repository, file address) {
	_ = a.get(ctx, fileRequest{repository: repository, file: file}, func(*http.Response) error { return nil })
}

// visitChart does the same for an index, and for a chart's archive in it.
func (a access) visitChart(ctx context.Context, repository address, name, version string) {
	if file, err := resolveReference(repository, "index.yaml"); err == nil {
		a.visit(ctx, repository, file)
	}
	unobserved := access{client: a.client, trusted: a.trusted}
	entry, err := unobserved.findInIndex(ctx, repository, name, version)
	if err != nil {
		return
	}
	file, err := entry.archiveURL(repository)
	switch {
	case err != nil:
	case file.Scheme == "oci":
		a.observe(file)
	default:
		a.visit(ctx, repository, file)
	}
}

// differsOnlyInVersion is true for .../download/v1.2.3/web-1.2.3.yaml and .../download/v1.3.0-rc.1/web-1.3.0-rc.1.yaml.
func differsOnlyInVersion(a, b address) bool {
	return a.origin() == b.origin() && slices.Equal(withoutVersions(a), withoutVersions(b))
}

// versionSuffix is the end of a path segment, from the first word that is a number such as 1 or v1, or a commit hash.
var versionSuffix = lazy.Regexp(`(?i)(^|[^0-9a-z])(v?\d+|[0-9a-f]{7,40})([^0-9a-z].*)?$`)

func withoutVersions(a address) []string {
	segments := strings.Split(strings.Trim(a.Path, "/"), "/")
	return lists.Map(segments, func(segment string) string { return versionSuffix().ReplaceAllString(segment, "$1/") })
}

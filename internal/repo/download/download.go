// Package download is the cache of remote charts, git repositories and files, and the only code that
// downloads them. docs/repositories.md describes its rules.
package download

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"slices"
	"sync"
	"time"

	"github.com/argocd-roster/roster/internal/core/limit"
	"github.com/argocd-roster/roster/internal/core/mask"
	"github.com/argocd-roster/roster/internal/core/parallel"
	"github.com/argocd-roster/roster/internal/repo"
	"github.com/argocd-roster/roster/internal/repo/cleanup"
	"github.com/argocd-roster/roster/internal/repo/progress"
)

// Options are the flags of a run.
type Options struct {
	Dir        string         // --cache-dir; empty for the user's cache folder
	Fetch      bool           // --fetch; without it, nothing opens a connection
	AllowHosts []string       // --allow-host
	Progress   *progress.Line // or nil
	Warnings   io.Writer      // or nil
}

// Cache is the downloads of one run. It resolves each version range and branch once, for all its clients.
type Cache struct {
	options   Options
	bounds    bounds
	clock     clock
	transport http.RoundTripper // for a server without TLS settings in Helm
	store     *store
	helm      func() ([]helmRepository, error)

	trusted *Client
	offline *Client // owns the failures of reading the cache

	parsing sync.Mutex // an index that cannot be parsed in pieces takes much memory, so only one is parsed at a time

	hosts   parallel.Memo[string, *host]
	results parallel.Memo[string, *result]
	mutex   sync.Mutex       // for the fields below, and for Warnings
	routes  map[string]route // by the item's key
	warned  map[string]bool
	closers []func() error
}

// bounds are the limits that tests lower.
type bounds struct {
	stall                                   time.Duration
	index, refs, chart, repository, entries int64
	indexPiece, wholeIndex                  int64 // the YAML that is parsed at once: as a rule, and at most
}

// New returns a cache. It touches no file until something is asked for.
func New(options Options) *Cache {
	c := &Cache{
		options: options,
		bounds: bounds{
			stall:      limit.StallSeconds * time.Second,
			index:      limit.IndexBytes,
			indexPiece: 256 << 10,
			wholeIndex: limit.WholeIndexBytes,
			refs:       limit.RefsBytes,
			chart:      limit.ChartBytes,
			repository: limit.RepositoryBytes,
			entries:    limit.RepositoryEntries,
		},
		clock:     systemClock{},
		transport: http.DefaultTransport,
		store:     newStore(options.Dir),
		helm:      sync.OnceValues(readHelmRepositories),
		routes:    map[string]route{},
		warned:    map[string]bool{},
	}
	c.trusted = &Client{cache: c}
	c.offline = &Client{cache: c}
	return c
}

// Close releases the repositories that were opened. A run that may download also drops what has long been unused.
func (c *Cache) Close() {
	if c.options.Fetch {
		c.store.dropUnused()
	}
	c.mutex.Lock()
	defer c.mutex.Unlock()
	for _, closeOne := range slices.Backward(c.closers) {
		_ = closeOne() // everything was only read
	}
	c.closers = nil
}

func (c *Cache) onClose(closeOne func() error) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	c.closers = append(c.closers, closeOne)
}

// warn prints a warning, once in a run.
func (c *Cache) warn(message string) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if c.options.Warnings == nil || c.warned[message] {
		return
	}
	c.warned[message] = true
	c.options.Progress.Erase()
	fmt.Fprintln(c.options.Warnings, "roster: warning:", message)
}

// tempDir returns a folder that lasts until Close.
func (c *Cache) tempDir() (string, error) {
	dir, err := cleanup.TempDir("roster-download-")
	if err == nil {
		c.onClose(func() error {
			cleanup.Remove(dir)
			return nil
		})
	}
	return dir, err
}

// Client reads the cache under one policy. Its methods are safe for concurrent use, and return a
// *repo.Unavailable error for whatever they cannot supply.
type Client struct {
	cache *Cache
	base  func() []address // nil unless the client is restricted
}

// Trusted returns a client that may download from any host, with the user's credentials.
func (c *Cache) Trusted() *Client { return c.trusted }

// Restricted returns the client for both revisions of a diff. It contacts only the hosts of the URLs that the base
// uses and those of AllowHosts, and sends credentials only for those URLs and for AllowHosts. It calls baseURLs
// at most once, and only if it has to download something or is asked for a repository on this machine.
// baseURLs may use the cache's other clients. A new version of a URL that it has asked the Trusted client for may lead
// to the same hosts as that URL does.
func (c *Cache) Restricted(baseURLs func() []string) *Client {
	return &Client{cache: c, base: sync.OnceValue(func() []address { return parseAddresses(baseURLs()) })}
}

// item is something that a client asks for.
type item[T any] struct {
	key      string
	from     []address // its repository, under each name by which the base may use it
	what     string    // for messages
	pinned   bool      // its content never changes, so --fetch does not ask again
	download func(access) (record, error)
	load     func(record) (T, error)
	probe    func(context.Context, access) // see route; nil if the URL holds no version
}

// obtain returns an item from this run's results, the cache or the network, in that order.
func obtain[T any](ctx context.Context, c *Client, it item[T]) (T, error) {
	c.rememberRoute(it.key, route{from: it.from[0], probe: it.probe})
	value, err := fromCache(ctx, c, it)
	if err == nil || !c.cache.options.Fetch {
		return value, unavailable(it.what, err)
	}
	granted, err := c.access(ctx, it.from...)
	if err != nil {
		// Finding the base's URLs may have downloaded it, as a submodule of one of them.
		if value, err := fromCache(ctx, c, it); err == nil {
			return value, nil
		}
		return value, &repo.Unavailable{Cause: repo.HostNotAllowed, What: it.what}
	}
	value, err = once(ctx, c, it.key, func() (none T, _ error) {
		downloaded, err := it.download(granted)
		if err != nil {
			return none, err
		}
		loaded, err := it.load(downloaded)
		if err != nil {
			return none, err
		}
		return loaded, c.cache.store.writeRecord(it.key, downloaded)
	})
	if err != nil {
		var none T
		return none, unavailable(it.what, granted.explain(err))
	}
	return value, nil
}

// fromCache opens no connection. Its failures count as the offline client's, so they never stop a download.
func fromCache[T any](ctx context.Context, c *Client, it item[T]) (T, error) {
	return once(ctx, c.cache.offline, it.key, func() (none T, _ error) {
		if c.cache.options.Fetch && !it.pinned {
			return none, errNotCached
		}
		cached, err := c.cache.store.readRecord(it.key)
		if err != nil {
			return none, err
		}
		return it.load(cached)
	})
}

// unavailable converts any failure to a *repo.Unavailable that holds no credentials.
func unavailable(what string, err error) error {
	if err == nil {
		return nil
	}
	if errors.Is(err, errNotCached) {
		return &repo.Unavailable{Cause: repo.NotDownloaded, What: what}
	}
	if missing, ok := errors.AsType[notInIndex](err); ok {
		return &repo.Unavailable{Cause: repo.VersionMissing, What: what, Detail: missing.Error()}
	}
	if known, ok := errors.AsType[*repo.Unavailable](err); ok {
		return known
	}
	return &repo.Unavailable{Cause: repo.DownloadFailed, What: what, Detail: mask.URLs(err.Error())}
}

// result is the outcome of one piece of work. A success is shared by all clients. A failure belongs to the client
// that met it, since another may have more hosts or credentials.
type result struct {
	mutex    sync.Mutex
	value    any
	failures map[*Client]error
}

// once does the work for a key, unless it has already succeeded, or has failed for this client.
func once[T any](ctx context.Context, c *Client, key string, work func() (T, error)) (none T, _ error) {
	r := c.cache.results.Get(key, func() *result { return &result{failures: map[*Client]error{}} })
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if value, done := r.value.(T); done {
		return value, nil
	}
	if err := r.failures[c]; err != nil {
		return none, err
	}
	value, err := work()
	if err != nil {
		if ctx.Err() == nil {
			r.failures[c] = err
		}
		return none, err
	}
	r.value = value
	return value, nil
}

package download

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/argocd-roster/roster/internal/repo"
)

// access is a client's permission to download from one repository.
type access struct {
	client *Client
	// trusted is false for a repository that a pull request adds on a host that the base uses. Such a repository gets
	// no credentials. Its author may be the pull request's, so it cannot lead to other hosts either.
	trusted bool
	// inherited returns the origins that such a repository may lead to all the same: those that the base's version of
	// its URL leads to. It may be nil.
	inherited func() []string
	observe   func(address) // is told of each address that a download is led to; may be nil
}

// access decides whether a repository may be contacted. It may have several names, all on one host.
func (c *Client) access(ctx context.Context, names ...address) (access, error) {
	if c.base != nil {
		c.base() // now, while no lock is held, because finding the base's URLs may download the same things
	}
	if slices.ContainsFunc(names, c.trusts) {
		return access{client: c, trusted: true}, nil
	}
	inherited := sync.OnceValue(func() []string { return c.inheritedOrigins(ctx, names[0]) })
	return access{client: c, inherited: inherited}, c.checkHost(names[0])
}

func (c *Client) trusts(a address) bool {
	return c.base == nil || c.cache.allowsHost(a) || c.baseUses(a)
}

// baseUses also compares the query, which can tell a server where to redirect. The base's URLs lack a query that may
// hold a token, so that is looked for among its downloads.
func (c *Client) baseUses(a address) bool {
	base := c.base()
	if slices.ContainsFunc(base, func(used address) bool { return used.key() == a.key() }) {
		return true
	}
	usesRepository := slices.ContainsFunc(base, func(used address) bool { return used.repository() == a.repository() })
	isDownloaded := func(r route) bool { return r.from.key() == a.key() }
	return usesRepository && slices.ContainsFunc(c.cache.baseRoutes(), isDownloaded)
}

func (c *Client) checkHost(a address) error {
	onSameHost := func(used address) bool { return a.Host != "" && used.hostPort() == a.hostPort() }
	if c.trusts(a) || slices.ContainsFunc(c.base(), onSameHost) {
		return nil
	}
	return &repo.Unavailable{Cause: repo.HostNotAllowed, What: a.display()}
}

// allowsHost applies --allow-host. A host without a port stands for the scheme's default port.
func (c *Cache) allowsHost(a address) bool {
	return a.Host != "" && slices.ContainsFunc(c.options.AllowHosts, func(allowed string) bool {
		allowed = strings.ToLower(allowed)
		return allowed == a.hostPort() || allowed+":"+defaultPorts[a.Scheme] == a.hostPort()
	})
}

// follow decides whether a redirect or an index entry may lead to an address.
func (a access) follow(to address) error {
	if a.observe != nil {
		a.observe(to)
	}
	if a.trusted {
		return nil
	}
	err := a.client.checkHost(to)
	if err != nil && a.inherited != nil && slices.Contains(a.inherited(), to.origin()) {
		return nil
	}
	return err
}

// explain adds the likely reason to the failure of a download that had no credentials.
func (a access) explain(err error) error {
	if a.trusted {
		return err
	}
	return fmt.Errorf("%w; no credentials were sent, because the base does not use this repository and "+
		"--allow-host does not name its host", err)
}

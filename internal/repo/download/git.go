package download

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/argocd-roster/roster/internal/core/limit"
	"github.com/argocd-roster/roster/internal/repo"
	"github.com/argocd-roster/roster/internal/repo/cleanup"
)

// Git returns a branch, tag, tag range or commit of another git repository. An empty revision is HEAD.
//
// A submodule is downloaded when it is first read. If it cannot be, reading it returns a *repo.Unavailable.
func (c *Client) Git(ctx context.Context, url, revision string) (repo.Repository, error) {
	return c.git(ctx, url, cmp.Or(revision, "HEAD"), 0)
}

func (c *Client) git(ctx context.Context, url, revision string, depth int) (repo.Repository, error) {
	from, err := parseAs(url, "https", "http", "ssh", "file")
	if err != nil {
		return repo.Repository{}, err
	}
	what := describe(from.display(), revision)
	switch {
	case strings.ContainsAny(url, "?#"):
		err = errors.New("a git URL cannot have a query or a fragment")
	case strings.HasPrefix(revision, "-"):
		err = errors.New("a revision cannot start with a dash")
	case depth > limit.SubmoduleNesting:
		err = fmt.Errorf("submodules are nested more than %d levels deep", limit.SubmoduleNesting)
	case from.Scheme == "file" && !c.trusts(from): // checked here, so that it holds for a cached copy too
		err = errors.New("it is a repository on this machine that the base does not use")
	}
	if err != nil {
		return repo.Repository{}, unavailable(what, err)
	}

	opened, err := obtain(ctx, c, item[*commit]{
		key:      gitKey(from, revision),
		from:     []address{from},
		what:     what,
		pinned:   isCommitID(revision),
		download: func(granted access) (record, error) { return granted.fetchRevision(ctx, from, revision) },
		load:     func(r record) (*commit, error) { return c.cache.openCommit(ctx, r) },
	})
	if err != nil {
		return repo.Repository{}, err
	}
	return c.withSubmodules(ctx, from, opened, depth), nil
}

func gitKey(from address, revision string) string {
	return fmt.Sprintf("git %q %q", from.key(), revision)
}

func isAbbreviation(revision string) bool {
	return len(revision) >= 7 && strings.Trim(revision, "0123456789abcdefABCDEF") == ""
}

func isCommitID(revision string) bool { return len(revision) == 40 && isAbbreviation(revision) }

// fetchRevision stores one commit and its files as a pack. The cache never holds a git repository, so it has no
// config, hook or remote that a later git command could act on.
func (a access) fetchRevision(ctx context.Context, from address, revision string) (record, error) {
	if from.Scheme == "ssh" && !a.trusted {
		return record{}, errors.New("SSH requires credentials")
	}
	dir, err := cleanup.TempDir("roster-download-")
	if err != nil {
		return record{}, err
	}
	defer cleanup.Remove(dir)
	server := &gitServer{access: a, address: from, withCredentials: a.trusted, dir: dir}
	if err := initRepository(ctx, dir); err != nil {
		return record{}, err
	}

	object, err := server.resolve(ctx, revision)
	if err != nil {
		return record{}, err
	}
	store := a.client.cache.store
	if cached, err := store.readRecord(gitKey(from, object)); err == nil && store.hasBlob(cached.Digest) {
		return cached, nil
	}
	id, isPublic, err := server.fetchAnonymouslyFirst(ctx, from, object)
	if err != nil {
		return record{}, err
	}
	digest, err := store.writeBlob(func(pack io.Writer) error {
		wanted := strings.NewReader(fmt.Sprintf("--shallow %s\n%[1]s\n", id))
		return localGit(ctx, dir, wanted, pack, "pack-objects", "--quiet", "--revs", "--delta-base-offset", "--stdout")
	})
	if err != nil {
		return record{}, err
	}
	fetched := record{Version: id, Digest: digest, Public: isPublic}
	return fetched, errors.Join(
		store.writeRecord(gitKey(from, object), fetched),
		store.writeRecord(gitKey(from, id), fetched),
	)
}

// resolve returns the object that a revision names, in Argo CD's order. It may be an abbreviation.
func (s *gitServer) resolve(ctx context.Context, revision string) (string, error) {
	if isCommitID(revision) {
		return revision, nil
	}
	refs, err := once(ctx, s.access.client, "refs "+s.address.key(), func() (map[string]string, error) {
		return s.listRefs(ctx)
	})
	if err != nil {
		return "", err
	}
	if repo.IsRange(revision) {
		if tag := highestMatch(slices.Sorted(maps.Keys(refs)), "refs/tags/", revision); tag != "" {
			return refs[tag], nil
		}
	}
	for _, prefix := range []string{"", "refs/heads/", "refs/tags/", "refs/"} {
		if object, found := refs[prefix+revision]; found {
			return object, nil
		}
	}
	if isAbbreviation(revision) {
		return revision, nil
	}
	return "", errors.New("the repository has no branch or tag that matches")
}

func (s *gitServer) listRefs(ctx context.Context) (map[string]string, error) {
	listing, err := s.run(ctx, []string{"ls-remote"})
	refs := map[string]string{}
	for line := range strings.Lines(listing) {
		object, name, _ := strings.Cut(strings.TrimSpace(line), "\t")
		if isCommitID(object) {
			refs[name] = object
		}
	}
	return refs, err
}

// fetchAnonymouslyFirst finds out whether an object needs credentials. git does not say whether it used any.
func (s *gitServer) fetchAnonymouslyFirst(
	ctx context.Context, from address, object string,
) (id string, isPublic bool, err error) {
	mayBePublic := strings.HasPrefix(from.Scheme, "http") && from.User == nil
	if s.access.trusted && mayBePublic && !s.isRewritten(ctx, from) {
		anonymous := &gitServer{access: s.access, address: from, dir: s.dir, triesOnce: true}
		id, err = anonymous.fetch(ctx, object)
		if err == nil {
			return id, true, nil
		}
		if err := errors.Join(os.RemoveAll(filepath.Join(s.dir, ".git")), initRepository(ctx, s.dir)); err != nil {
			return "", false, err
		}
	}
	id, err = s.fetch(ctx, object)
	return id, mayBePublic && !s.access.trusted, err
}

// isRewritten reports whether the user's git config sends a URL elsewhere, such as to a mirror.
func (s *gitServer) isRewritten(ctx context.Context, from address) bool {
	lookup := gitCommand(ctx, s.dir, userEnvironment(), "ls-remote", "--get-url", "--", from.String())
	target, _, err := cleanup.Output(lookup)
	return err != nil || strings.TrimSpace(string(target)) != from.String()
}

// fetch downloads an object, and returns the commit that it names.
func (s *gitServer) fetch(ctx context.Context, object string) (string, error) {
	fetch := []string{"fetch", "--progress", "--no-tags", "--no-recurse-submodules"}
	needsHistory := !isCommitID(object)
	if !needsHistory {
		_, err := s.run(ctx, append(fetch, "--depth=1"), object)
		needsHistory = err != nil && containsAny(err.Error(), "not our ref", "unadvertised object", "support shallow")
		if err != nil && !needsHistory {
			return "", err
		}
	}
	// An abbreviation cannot be asked for, and some servers hand out only the tips of their refs.
	if needsHistory {
		_, err := s.run(ctx, fetch, "+refs/heads/*:refs/fetched/heads/*", "+refs/tags/*:refs/fetched/tags/*")
		if err != nil {
			return "", err
		}
	}
	var id bytes.Buffer
	if err := localGit(ctx, s.dir, nil, &id, "rev-parse", "--verify", "--quiet", object+"^{commit}"); err != nil {
		return "", cmp.Or(ctx.Err(), errors.New("the repository has no such commit"))
	}
	return strings.TrimSpace(id.String()), nil
}

func containsAny(text string, parts ...string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(text, part) })
}

package kustomize

import (
	"cmp"
	"fmt"
	"net/http"
	"net/url"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/argocd-roster/roster/internal/core/limit"
	"github.com/argocd-roster/roster/internal/core/mask"
	"github.com/argocd-roster/roster/internal/repo"
)

// remoteBase is a folder in another git repository.
type remoteBase struct {
	url, revision, dir string
	certain            bool // the reference cannot be the URL of a file
}

var (
	// The forms of a git URL: with a scheme, as user@host:, and as github.com without a scheme.
	gitHost = regexp.MustCompile(`^(?i:git::)?(?:` +
		`(?P<github>(?i:(?:https?://|ssh://)?(?:[a-z][a-z0-9-]*@)?github\.com[:/]))|` +
		`(?P<other>(?i:file://|(?:https?|ssh)://[^/]*/|[a-z][a-z0-9-]*@[^:/]+[:/])))`)
	// What ends the repository's part of the path, in order of precedence.
	repositoryEnds = []*regexp.Regexp{
		regexp.MustCompile(`^(.*?_git/[^/]*)(.*)$`), // Azure DevOps
		regexp.MustCompile(`^(.*?)//(.*)$`),
		regexp.MustCompile(`^(.*?\.git)(.*)$`),
	}
	ownerAndName = regexp.MustCompile(`^([^/]*/[^/]*)(.*)$`)
)

// parseRemoteBase reads a reference by Kustomize's rules for a git URL.
func parseRemoteBase(reference string) (remoteBase, bool) {
	if strings.HasPrefix(reference, ".") { // as most are
		return remoteBase{}, false
	}
	address, query, _ := strings.Cut(reference, "?")
	match := gitHost.FindStringSubmatch(address)
	if match == nil {
		return remoteBase{}, false
	}
	github, host, rest := match[1], match[2], address[len(match[0]):]
	if github != "" {
		host = githubHost(github)
	}

	parts := ownerAndName.FindStringSubmatch(rest)
	if strings.EqualFold(host, "file://") {
		parts = []string{rest, rest, ""}
	}
	marked := slices.IndexFunc(repositoryEnds, func(end *regexp.Regexp) bool { return end.MatchString(rest) })
	if marked >= 0 {
		parts = repositoryEnds[marked].FindStringSubmatch(rest)
	}
	if parts == nil || parts[1] == "" {
		return remoteBase{}, false
	}
	base := remoteBase{
		url:     host + parts[1],
		dir:     path.Clean(strings.TrimPrefix(parts[2], "/")),
		certain: marked >= 0 || github != "",
	}
	if values, err := url.ParseQuery(query); err == nil {
		base.revision = cmp.Or(values.Get("ref"), values.Get("version"))
	}
	return base, true
}

// githubHost returns the start of the URL that Kustomize clones: SSH if there is a user, and otherwise HTTPS.
func githubHost(written string) string {
	scheme, rest, hasScheme := strings.Cut(written, "://")
	if !hasScheme {
		rest = written
	}
	if user, _, hasUser := strings.Cut(rest, "@"); hasUser {
		return user + "@github.com:"
	}
	if strings.EqualFold(scheme, "ssh") {
		return "ssh://github.com/"
	}
	return "https://github.com/"
}

func isHTTP(reference string) bool {
	if !strings.Contains(reference, ":") {
		return false
	}
	parsed, err := url.Parse(reference)
	return err == nil && (parsed.Scheme == "http" || parsed.Scheme == "https")
}

// remoteResource gathers an http or https URL, and returns its content if it is a file. Kustomize downloads
// the URL, and clones it if that gives no manifests. Roster goes by the URL's form where it can, so that it
// asks for only one of the two.
func (g *gatherer) remoteResource(k *kustomization, entry *string, yields purpose) []byte {
	reference := *entry
	address, _, _ := strings.Cut(reference, "?")
	isFile := slices.Contains([]string{".yaml", ".yml", ".json"}, strings.ToLower(path.Ext(address)))
	base, mayBeBase := parseRemoteBase(reference)
	if isFile || !mayBeBase {
		data, err := g.download(k, reference)
		g.noteUnknown(err)
		return data
	}

	cloneErr := g.remoteBase(k, entry, base, yields)
	if cloneErr == nil || base.certain {
		g.noteUnknown(cloneErr)
		return nil
	}
	data, err := g.download(k, reference)
	if err != nil || strings.HasPrefix(http.DetectContentType(data), "text/html") { // a repository's web page
		g.noteUnknown(cloneErr)
		return nil
	}
	return data
}

// askRemote counts a request against the limit, and returns an error if it must not be made.
func (g *gatherer) askRemote(k *kustomization, reference string) error {
	g.remotes++
	if g.remotes > limit.KustomizeRemotes {
		g.exceed(k, reference, "the kustomization has more than %d remote references", limit.KustomizeRemotes)
	}
	if g.stopped() || g.in.Remote == nil {
		return &repo.Unavailable{Cause: repo.NotDownloaded, What: mask.URL(reference)}
	}
	return nil
}

func (g *gatherer) download(k *kustomization, reference string) ([]byte, error) {
	key := urlKey(reference)
	if data, known := g.request.URLs[key]; known {
		return data, nil
	}
	if err := g.askRemote(k, reference); err != nil {
		return nil, err
	}
	data, err := g.in.Remote.File(g.ctx, reference)
	if err != nil {
		return nil, err
	}
	g.request.URLs[key] = data
	g.count(k, data)
	return data, nil
}

// urlKey returns a URL as it is in Kustomize's HTTP request.
func urlKey(reference string) string {
	parsed, err := url.ParseRequestURI(reference)
	if err != nil {
		return reference
	}
	return parsed.String()
}

// remoteBase gathers a remote base, and rewrites the entry to the folder that it has in the request.
func (g *gatherer) remoteBase(k *kustomization, entry *string, base remoteBase, yields purpose) error {
	reference := *entry
	// Each reference has its own folder, as it has its own clone in Kustomize.
	mount := g.mounts[reference]
	if mount == nil {
		if err := g.askRemote(k, reference); err != nil {
			return err
		}
		opened, err := g.in.Remote.Open(g.ctx, base.url, base.revision)
		if err != nil {
			return err
		}
		mount = &repository{fsys: opened.FS, mount: fmt.Sprintf("/remote/%d", len(g.mounts)), url: reference}
		g.mounts[reference] = mount
	}

	remote := &kustomization{repository: mount, dir: ".", parent: k, reference: reference}
	dir, found := g.findFolder(remote, base.dir)
	if !found {
		return nil
	}
	remote.dir = dir
	*entry, k.changed = repo.Relative(k.mounted(k.dir), mount.mounted(dir)), true
	g.descend(remote, yields)
	return nil
}

package check

import (
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/argocd-roster/roster/generator/diag"
	"github.com/argocd-roster/roster/generator/fleet"
	"github.com/argocd-roster/roster/internal/core/argocd"
	"github.com/argocd-roster/roster/internal/core/credential"
	"github.com/argocd-roster/roster/internal/core/finding"
	"github.com/argocd-roster/roster/internal/core/lazy"
)

var (
	eksARN   = lazy.Regexp(`^arn:aws[a-z-]*:eks:[a-z0-9-]+:\d{12}:cluster/[A-Za-z0-9][\w-]*$`)
	hostName = lazy.Regexp(`^([\w-]+(\.[\w-]+)*\.?|[[:xdigit:]:.]*:[[:xdigit:]:.]*)$`)
)

func server(_ *fleet.Fleet, c *fleet.Cluster, found *finding.List) {
	switch text, at := c.Server.Text, serverAt(c); {
	case !c.Server.IsSet() && c.Auth.Kubeconfig != nil:
	case !c.Server.IsSet():
		found.Add(finding.MissingField, at, "cluster %q has no server", c.Name).
			Hint("add server, as a URL or a reference, or inCluster: true")
	case c.Server.Ref != nil || eksARN().MatchString(text):
	case strings.HasPrefix(text, "arn:"):
		found.Add(finding.InvalidURL, at, "%q is not the ARN of an EKS cluster", text).
			Hint("write arn:aws:eks:REGION:ACCOUNT:cluster/NAME")
	case !c.InCluster() && argocd.NormalizeServer(text) == fleet.InClusterServer:
		found.Add(finding.InvalidURL, at, "Argo CD knows its own cluster only as exactly %s", fleet.InClusterServer).
			Hint("write inCluster: true")
	case checkURL(text, at, found, "https", "http") == "http":
		found.Add(finding.PlainHTTP, at, "the server is reached without TLS, so its credential is sent unencrypted").
			Hint("use https")
	}
	if c.ProxyURL.Text != "" {
		checkURL(c.ProxyURL.Text, c.Source.Locate("proxyUrl"), found, "http", "https", "socks5")
	}
}

// checkURL reports an invalid URL. It returns the scheme of a valid one.
func checkURL(text string, at diag.Position, found *finding.List, schemes ...string) (scheme string) {
	invalid := func(problem string) finding.Draft { return found.Add(finding.InvalidURL, at, "%s", problem) }
	u, err := url.Parse(text)
	switch {
	case credential.In(text) != "": // refused when the file was read
	case strings.Contains(text, "@") && (err != nil || u.User != nil || u.Host == ""):
		found.Add(finding.Credential, at, "a URL with credentials is written in the file").
			Hint("remove the part before @, or make the URL a reference")
	case strings.ContainsAny(text, "?#"): // not quoted, as a query may carry a token
		invalid("the URL has a query or fragment, which Argo CD would drop").Hint("remove everything from ? or #")
	case !strings.Contains(text, "://"):
		invalid(strconv.Quote(text)+" has no scheme").Hint("write %s://%s", schemes[0], text)
	case err != nil || strings.ContainsAny(text, " \t\n{}") || !hostName().MatchString(u.Hostname()) || !validPort(u):
		invalid(strconv.Quote(text)+" is not a URL").
			Hint("write it like %s://host:port; a placeholder is ${name}", schemes[0])
	case !slices.Contains(schemes, u.Scheme):
		invalid("the scheme cannot be "+strconv.Quote(u.Scheme)).Suggest(u.Scheme, "Allowed", schemes)
	default:
		return u.Scheme
	}
	return ""
}

func validPort(u *url.URL) bool {
	if u.Port() == "" {
		return !strings.HasSuffix(u.Host, ":")
	}
	port, err := strconv.ParseUint(u.Port(), 10, 16)
	return err == nil && port > 0
}

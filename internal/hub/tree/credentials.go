package tree

import (
	"slices"
	"strings"

	"github.com/argocd-roster/roster/internal/core/finding"
	"github.com/argocd-roster/roster/internal/core/mask"
	"github.com/argocd-roster/roster/internal/core/object"
)

// checkURLCredentials warns of a password or a token in a URL of an Application or an ApplicationSet.
func (w *walk) checkURLCredentials(m *Member) {
	// Some git hosts put the account's name in the URL. A token is longer.
	const shortestToken = 20
	isSecret := func(userinfo string) bool { return strings.Contains(userinfo, ":") || len(userinfo) >= shortestToken }
	var found finding.List
	object.Walk(m.object()["spec"], []string{"spec"}, func(path []string, text string) {
		if slices.ContainsFunc(mask.URLCredentials(text), isSecret) {
			found.Add(finding.LoginInURL, m.Locate(path...), "a URL in %s %s holds credentials", m.Kind, m.Name).
				Hint("anyone who can read git or Argo CD can read it: move it to a Secret, such as a repository Secret, and rotate it")
		}
	})
	w.report(m.Node, found)
}

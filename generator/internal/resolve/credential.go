package resolve

import (
	"slices"
	"strings"

	"github.com/argocd-roster/roster/internal/core/credential"
	"github.com/argocd-roster/roster/internal/core/finding"
	"github.com/argocd-roster/roster/internal/core/source"
)

// refuseCredentials searches the whole document. Parts that no cluster uses count too, because they are still in git.
func refuseCredentials(document *source.Node, found *finding.List) {
	document.Scalars(func(path []string, scalar *source.Node) {
		if what := credential.In(scalar.Text()); what != "" {
			refuseCredential(scalar, what, found)
		} else if scalar.Text() != "" && holdsSecret(path) {
			refuseCredential(scalar, "a credential", found)
		}
	})
}

func refuseCredential(scalar *source.Node, what string, found *finding.List) {
	found.Add(finding.Credential, scalar.Pos, "%s is written in the file", what).
		Hint("put it in the secret store and write a reference, {key: ..., property: ...}. If it was ever committed, rotate it")
}

// holdsSecret reports whether a string at this path of a roster or an included file is a credential.
func holdsSecret(path []string) bool {
	if len(path) > 0 && slices.Contains([]string{"clusters", "defaults", "access"}, path[0]) {
		path = path[1:]
	}
	if len(path) == 0 || path[0] != "auth" && path[0] != "config" { // config: is how Argo CD's own chart lists a cluster
		return false
	}
	return len(path) == 1 || slices.Contains(authMethods[path[1]].secrets, strings.Join(path[2:], ".")) ||
		credential.Name(path[len(path)-1])
}

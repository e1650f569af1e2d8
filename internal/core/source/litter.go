package source

import (
	"io/fs"
	"path"
	"regexp"
	"slices"

	"github.com/argocd-roster/roster/internal/core/finding"
)

// litterName matches what Emacs, Vim, LibreOffice and Microsoft Office leave beside an open file, the resource
// forks of macOS, and the configuration of SOPS.
var litterName = regexp.MustCompile(`^(\.#.*|\..*\.sw[a-p]|\.~lock\..*#|~\$.*|\._.*|\.DS_Store|\.sops\.ya?ml)$`)

// isLitter reports a file that a pattern matches by accident. One that holds a cluster or a manifest counts,
// whatever its name, since leaving it out would prune what it registers.
func isLitter(fsys fs.FS, name string) bool {
	if !litterName.MatchString(path.Base(name)) {
		return false
	}
	data, _ := ReadFile(fsys, name) // a lock file of Emacs is a symlink to nothing
	documents, _ := Parse(name, data, new(finding.List))
	return !slices.ContainsFunc(documents, func(n *Node) bool { return n.Has("name") || n.Has("clusters") || n.Has("kind") })
}

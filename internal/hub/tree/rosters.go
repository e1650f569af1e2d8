package tree

import (
	"context"
	"io/fs"
	"path"
	"regexp"

	"github.com/argocd-roster/roster/generator"
	"github.com/argocd-roster/roster/internal/core/filetype"
	"github.com/argocd-roster/roster/internal/core/source"
)

var rosterKey = regexp.MustCompile(`(?m)(?:^|")(?:clusters|include|roots|existingApplicationSets)"?:`)

// LooksLikeRoster is a quick test, which Generate settles.
func LooksLikeRoster(files fs.FS, name string) bool {
	if !filetype.IsYAML(name) && path.Ext(name) != ".json" {
		return false
	}
	data, err := source.ReadFile(files, name)
	return err == nil && rosterKey.MatchString(source.Decode(data))
}

// OtherRoster evaluates another roster in the same files, for the same branches and with the same right to download.
// It returns nil for a file that is no valid roster.
func (r *Revision) OtherRoster(ctx context.Context, file string) *Revision {
	other, err := Generate(r.Repository, file, generator.Options{}, r.Session)
	if err != nil || other.Fleet == nil || !other.Valid() {
		return nil
	}
	options := r.walk.options
	options.AlsoListed = nil
	if other.Evaluate(ctx, options) != nil {
		return nil
	}
	return other
}

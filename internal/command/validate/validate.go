// Package validate runs every check on one revision, for the command line and for the editor.
package validate

import (
	"cmp"
	"context"
	"slices"

	"github.com/argocd-roster/roster/internal/core/parallel"
	"github.com/argocd-roster/roster/internal/hub/reconcile"
	"github.com/argocd-roster/roster/internal/hub/tree"
)

// Hubs adds to the findings of evaluated hubs, and returns the renders of their Applications.
func Hubs(ctx context.Context, hubs []*tree.Revision, noRender bool) ([]tree.Rendered, error) {
	ofHubs, err := parallel.Try(hubs, func(each *tree.Revision) ([]tree.Rendered, error) {
		return checkHub(ctx, each, noRender)
	})
	return slices.Concat(ofHubs...), err
}

func checkHub(ctx context.Context, revision *tree.Revision, noRender bool) (rendered []tree.Rendered, err error) {
	if err := revision.CheckStable(ctx); err != nil {
		return nil, err
	}
	if !noRender {
		rendered, err = revision.CheckSources(ctx)
		if err := cmp.Or(err, inspectClusters(ctx, revision)); err != nil {
			return nil, err
		}
	}
	revision.CheckSyncs(ctx, rendered)
	revision.CheckMatches()
	return rendered, nil
}

func inspectClusters(ctx context.Context, revision *tree.Revision) error {
	if !revision.Valid() || revision.IsPastLimit() {
		return nil
	}
	findings, err := reconcile.Inspect(ctx, revision)
	revision.Warn(findings)
	return err
}

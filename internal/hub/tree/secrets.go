package tree

import (
	"bytes"
	"context"
	"path"
	"regexp"
	"slices"

	"github.com/argocd-roster/roster/generator/diag"
	"github.com/argocd-roster/roster/internal/core/lists"
	"github.com/argocd-roster/roster/internal/core/mask"
	"github.com/argocd-roster/roster/internal/core/parallel"
	"github.com/argocd-roster/roster/internal/core/source"
	"github.com/argocd-roster/roster/internal/hub"
	"github.com/argocd-roster/roster/internal/kube"
)

// Secrets returns the values of the Secrets in all that some revisions have rendered so far.
func Secrets(revisions ...*Revision) *mask.Secrets {
	secrets := mask.NewSecrets()
	seen := map[kube.ContentID]bool{}
	addResources := func(resources []*kube.Resource) {
		for _, resource := range resources {
			if seen[resource.ContentID()] {
				continue
			}
			seen[resource.ContentID()] = true
			secrets.AddName(resource.Name)
			secrets.AddName(resource.Namespace)
			if bytes.Contains(resource.JSON, []byte(`"Secret"`)) {
				secrets.AddObject(resource.Object())
			}
		}
	}
	for _, r := range lists.Unique(revisions) {
		addResources(r.Roots.Resources)
		for _, resources := range r.rendered.Range {
			addResources(resources.([]*kube.Resource))
		}
		for _, release := range r.Releases {
			addResources(r.Session.ResourcesOf(release.Objects))
		}
		for _, a := range r.Applications {
			secrets.AddName(a.Name)
			secrets.AddName(a.Destination.Namespace.Text)
		}
		for _, cluster := range r.Registry.Clusters {
			secrets.AddName(cluster.Key)
		}
	}
	return secrets
}

// WithoutSecrets returns findings as they may be shown, without the values of the revision's Secrets.
func (r *Revision) WithoutSecrets(findings []diag.Finding) []diag.Finding {
	if len(findings) == 0 {
		return findings
	}
	return Secrets(r).Findings(findings)
}

var declaresSecret = regexp.MustCompile(`Secret\b|secretGenerator`)

// RenderSecrets renders those of some Applications that may have a Secret, so that Secrets knows their values.
func (r *Revision) RenderSecrets(ctx context.Context, applications []*hub.Application) error {
	var files parallel.Memo[string, bool]
	mayDeclareSecret := func(file string) bool {
		return files.Get(file, func() bool {
			data, _ := source.ReadFile(r.Repository.FS, file) // a render cannot read it either
			return path.Ext(file) == ".tgz" || declaresSecret.Match(data)
		})
	}
	_, err := parallel.Try(applications, func(a *hub.Application) (*Render, error) {
		job, err := r.Prepare(ctx, a)
		if err != nil || !job.readsElsewhere && !slices.ContainsFunc(job.Files, mayDeclareSecret) {
			return nil, err
		}
		return job.Render(ctx)
	})
	return err
}

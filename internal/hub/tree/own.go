package tree

import (
	"context"
	"crypto/sha256"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/argocd-roster/roster/generator"
	"github.com/argocd-roster/roster/generator/diag"
	"github.com/argocd-roster/roster/internal/core/argocd"
	"github.com/argocd-roster/roster/internal/core/lists"
	"github.com/argocd-roster/roster/internal/core/object"
	"github.com/argocd-roster/roster/internal/core/parallel"
	"github.com/argocd-roster/roster/internal/engine/helm"
	"github.com/argocd-roster/roster/internal/hub"
	"github.com/argocd-roster/roster/internal/hub/reposerver"
	"github.com/argocd-roster/roster/internal/kube"
	"github.com/argocd-roster/roster/internal/repo/workspace"
)

type releaseKey struct{ chart, cluster string }

// ownPlugin returns the plugin settings of an Application that has Roster render this very roster, or nil.
func (r *Revision) ownPlugin(ctx context.Context, spec argocd.ApplicationSpec) *argocd.Plugin {
	sources := spec.AllSources()
	if len(sources) != 1 || sources[0].Plugin == nil || sources[0].Plugin.Name != argocd.PluginName || r.isOtherHub {
		return nil
	}
	from := sources[0]
	file := path.Join(r.Fleet.Repository.Path, path.Base(r.Fleet.File))
	named := path.Join(from.Path, from.Plugin.Parameter("file"))
	file, named = strings.TrimPrefix(file, FleetFolder+"/"), path.Clean(strings.TrimPrefix(named+"/", FleetFolder+"/"))
	hasDefaultName := slices.Contains(workspace.FileNames, path.Base(file))
	namesRoster := named == file || hasDefaultName && named == path.Dir(file)
	if !namesRoster {
		return nil
	}
	// A roster that does not say where it lives is still the one at that path.
	remotes, _ := r.rosterResolver().Current.Identify()
	if r.Fleet.Repository.URL == "" && len(remotes) == 0 {
		return from.Plugin
	}
	if repository, err := r.rosterResolver().Open(ctx, from.RepoURL, from.TargetRevision); err != nil || !repository.Current {
		return nil
	}
	return from.Plugin
}

// HasMovedRosterOf reports whether an Application names the base's roster, and this revision has no roster there.
func (r *Revision) HasMovedRosterOf(ctx context.Context, a *hub.Application, base *Revision) bool {
	if base.Fleet.File == r.Fleet.File || base.ownPlugin(ctx, a.Spec()) == nil || r.ownPlugin(ctx, a.Spec()) != nil {
		return false
	}
	_, err := fs.Stat(r.Repository.FS, base.Fleet.File)
	return err != nil || base.Repository.SharesFiles
}

// RosterPlugin returns the plugin settings of an Application that syncs the roster's own objects, and nil for any other.
func (r *Revision) RosterPlugin(ctx context.Context, a *hub.Application) *argocd.Plugin {
	if plugin := r.ownPlugin(ctx, a.Spec()); plugin.Parameter("chart") == "" {
		return plugin
	}
	return nil
}

// EmitsSame reports whether the sidecar gives the same manifests under two values of its parameter hub.
func (r *Revision) EmitsSame(oneHub, otherHub string) bool {
	if oneHub == otherHub {
		return true
	}
	one, oneErr := generator.Generate(r.Repository.FS, r.Fleet.File, generator.Options{Hub: oneHub})
	other, otherErr := generator.Generate(r.Repository.FS, r.Fleet.File, generator.Options{Hub: otherHub})
	areValid := oneErr == nil && otherErr == nil && !diag.HasErrors(one.Findings) && !diag.HasErrors(other.Findings)
	areEqual := func(a, b generator.Manifest) bool { return object.Equal(a.Object(), b.Object()) }
	return areValid && slices.EqualFunc(one.Manifests, other.Manifests, areEqual)
}

// prepareOwn gives what the sidecar would, without running it.
func (r *Revision) prepareOwn(a *hub.Application, plugin *argocd.Plugin) *Job {
	if name := plugin.Parameter("chart"); name != "" {
		return r.prepareRelease(a, releaseKey{name, plugin.Parameter("cluster")})
	}
	// A diff compares the roster's manifests by themselves, so the key need not cover them.
	key := sha256.Sum256([]byte(argocd.PluginName))
	return &Job{Job: reposerver.Job{Key: key}, run: func(context.Context, DefinitionsFunc, bool) (*Render, error) {
		resources := parallel.Map(r.Manifests, func(m generator.Manifest) *kube.Resource {
			resource := kube.ResourceOf(m.Object(), diag.Position{})
			resource.Emitted = true
			return resource
		})
		return &Render{Resources: resources}, nil
	}}
}

func (r *Revision) prepareRelease(a *hub.Application, key releaseKey) *Job {
	release := r.releases[key]
	if release == nil {
		render := &Render{Unknown: r.UnknownAbout(a, hub.ASource)}
		render.Unknown.Reason = hub.ChartFailed
		return &Job{run: always(render)}
	}
	first := &Render{Resources: r.Session.ResourcesOf(release.Objects), Releases: []string{release.Name}, MayBeRandom: true, IsRosterChart: true}
	digest := sha256.New()
	for _, resource := range first.Resources {
		digest.Write(resource.Digest[:])
	}
	sum := [sha256.Size]byte(digest.Sum(nil))
	return &Job{Job: reposerver.Job{Key: sum, UsedKey: sum}, run: func(ctx context.Context, _ DefinitionsFunc, again bool) (*Render, error) {
		if !again {
			return first, nil
		}
		objects, err := release.Again(ctx)
		return &Render{Resources: r.Session.ResourcesOf(objects)}, err
	}}
}

// ResourcesOf encodes the objects of a release of one of the roster's charts.
func (s *Session) ResourcesOf(objects []helm.Rendered) []*kube.Resource {
	return lists.Map(objects, func(o helm.Rendered) *kube.Resource {
		encode := func() *kube.Resource { return kube.ResourceOf(o.Object, diag.Position{}) }
		if o.CRDDigest == [sha256.Size]byte{} {
			return encode()
		}
		return s.crds.Get(o.CRDDigest, encode)
	})
}

package tree

import (
	"cmp"
	"slices"
	"strings"

	"github.com/argocd-roster/roster/generator/diag"
	"github.com/argocd-roster/roster/internal/core/argocd"
	"github.com/argocd-roster/roster/internal/core/finding"
	"github.com/argocd-roster/roster/internal/core/lazy"
	"github.com/argocd-roster/roster/internal/core/lists"
	"github.com/argocd-roster/roster/internal/core/mask"
	"github.com/argocd-roster/roster/internal/core/object"
	"github.com/argocd-roster/roster/internal/core/schema"
	"github.com/argocd-roster/roster/internal/core/source"
	"github.com/argocd-roster/roster/internal/hub"
	"github.com/argocd-roster/roster/internal/hub/reposerver"
	"github.com/argocd-roster/roster/internal/repo/revisions"
)

// This file says why a render failed or is unknown.

// explain says, for this Application, why a render failed or is unknown.
func (r *Revision) explain(a *hub.Application, job *reposerver.Job, finished finishedRender, render *Render) {
	problem := finished.problem
	if finished.gap != nil {
		problem, render.Gap = finished.gap.Problem, finished.gap
		render.Partial, render.LacksResources = true, true
	}
	stored := cmp.Or(unknownInSources(a), decisiveRelease(a, job), r.newerFieldIn(a))
	if stored == nil && problem == nil {
		return
	}
	unknown := r.UnknownAbout(a, hub.ASource)
	switch {
	case stored != nil && finished.problem == nil && stored.Reason != hub.NewerRelease && onlyPrintsUnknowns(a, job):
		if finished.gap != nil {
			unknown.Reason, unknown.Detail, unknown.Remedy = reasonOf(problem)
		} else {
			unknown.Reason, render.Partial, render.Gap = stored.Reason, true, &reposerver.Gap{}
		}
	case stored != nil && problem != nil && problem.Unavailable != nil && a.UnknownLocation() == nil:
		unknown.Reason, unknown.Detail, unknown.Remedy = reasonOf(problem)
		render.Gap = nil
	case stored != nil:
		// A placeholder may be what makes the source fail, so that is no failure.
		unknown.Reason, render.Partial, render.Gap = stored.Reason, finished.problem == nil, nil
		if stored.Reason == hub.NewerRelease {
			unknown.Detail = stored.Detail
		}
	case problem.Failure == nil || problem.Failure.TooLong:
		unknown.Reason, unknown.Detail, unknown.Remedy = reasonOf(problem)
	default:
		path := slices.Concat(a.Spec().SourcePath(problem.Source), problem.Field)
		render.fail(a, a.Locate(path...), problem.Position, problem.Failure.Message)
		return
	}
	render.Unknown = unknown
}

// UnknownAbout starts an unknown about one of the revision's Applications. The caller adds the reason.
func (r *Revision) UnknownAbout(a *hub.Application, subject hub.Subject) *hub.Unknown {
	name := a.Name
	if sources := a.Spec().AllSources(); len(sources) == 1 && sources[0].RepoURL == revisions.ThisRepository {
		name = "the root " + sources[0].Path
	}
	return &hub.Unknown{Subject: subject, Application: name, ApplicationSet: a.ApplicationSetName(), Clusters: []string{r.Registry.ClusterKey(a)}}
}

// fail blames the file that the renderer names, or else the source's field.
func (r *Render) fail(a *hub.Application, field, file diag.Position, cause string) {
	cause = mask.Message(cause)
	var found finding.List
	found.Add(finding.SourceRender, cmp.Or(file, field), "Application %s does not render: %s", a.Name, cause).
		Also(field).Hint("Argo CD would report a ComparisonError and sync nothing; try `roster render --app %s`", a.Name)
	r.Failure, r.Cause = &found[0], cause
}

// newerFieldIn returns a field of an Application's spec that only a hub newer than Roster could know, or nil. It
// may change what is rendered, or what is pruned.
func (r *Revision) newerFieldIn(a *hub.Application) *hub.Unknown {
	if !argocd.IsNewerThanKnown(r.Fleet.ArgoCD) {
		return nil
	}
	paths := schema.NewerFields(object.At(a.Object["spec"], "spec", "template", "spec"), r.Fleet.ArgoCD)
	if len(paths) == 0 {
		return nil
	}
	return &hub.Unknown{Reason: hub.NewerRelease, Detail: paths[0][len(paths[0])-1]}
}

// unknownInSources returns an unknown value that the sources or the destination's namespace hold, or nil.
func unknownInSources(a *hub.Application) *hub.Unknown {
	if len(a.Placeholders) == 0 {
		return a.Destination.Namespace.Unknown
	}
	var first *hub.Unknown // in alphabetical order
	spec := object.Get[object.Object](a.Object, "spec")
	object.EachString([]any{spec["source"], spec["sources"], spec["sourceHydrator"]}, func(text string) {
		if unknown := a.Placeholders.Value(text).Unknown; unknown != nil && (first == nil || unknown.Placeholder < first.Placeholder) {
			first = unknown
		}
	})
	return cmp.Or(a.Destination.Namespace.Unknown, first, a.UnknownPatch)
}

// reasonOf takes a problem that Argo CD does not have.
func reasonOf(problem *reposerver.Problem) (reason hub.Reason, detail, remedy string) {
	switch {
	case problem.Unavailable != nil:
		reason, detail = hub.Unavailable(problem.Unavailable)
		return reason, detail, ""
	case problem.Unsupported != nil:
		return hub.UnsupportedSource, problem.Unsupported.Error(), problem.Unsupported.Hint
	case problem.Stopped != nil:
		return hub.RenderStopped, "rendering " + problem.Stopped.Error(), problem.Stopped.Hint()
	}
	return hub.RenderStopped, problem.Failure.Message, ""
}

var (
	// onlyCopied matches the fields of a source whose values a renderer copies into the resources.
	onlyCopied = lazy.Regexp(`^(kustomize\.(images|commonLabels|commonAnnotations|namePrefix|nameSuffix|namespace)|helm\.releaseName)\b`)
)

// onlyPrintsUnknowns reports whether the unknown values in an Application's sources just show up in its resources, and
// do not decide which there are.
func onlyPrintsUnknowns(a *hub.Application, job *reposerver.Job) bool {
	isUnknown := func(text string) bool { return !a.Placeholders.Value(text).IsKnown() }
	spec := object.Get[object.Object](a.Object, "spec")
	mayDecide := a.UnknownPatch != nil || spec["sourceHydrator"] != nil || decisiveRelease(a, job) != nil
	var paths [][]string // of what the charts get
	add := func(path []string) {
		paths = append(paths, withoutIndexes(path))
		mayDecide = mayDecide || len(withoutIndexes(path)) == 0 || slices.ContainsFunc(path, isUnknown)
	}
	if !a.Destination.Namespace.IsKnown() {
		add([]string{"Namespace"})
	}
	for _, from := range append([]any{spec["source"]}, object.Get[[]any](spec, "sources")...) {
		object.Walk(from, nil, func(path []string, text string) {
			field := strings.Join(path, ".")
			switch {
			case !isUnknown(text) || onlyCopied().MatchString(field):
			case field == "helm.namespace":
				add([]string{"Namespace"})
			case strings.HasPrefix(field, "helm.valuesObject."):
				add(path[2:])
			case strings.HasPrefix(field, "helm.parameters.") && path[len(path)-1] == "value":
				name := object.Get[string](object.Lookup(from, path[:len(path)-1]), "name")
				add(strings.FieldsFunc(name, func(r rune) bool { return strings.ContainsRune(".[]", r) }))
			case field == "helm.values":
				found := pathsInYAML(text, isUnknown)
				mayDecide = mayDecide || len(found) == 0
				for _, path := range found {
					add(path)
				}
			default:
				mayDecide = true
			}
		})
	}
	return !mayDecide && job.OnlyPrints(paths)
}

// pathsInYAML returns the paths of the strings that are wanted. It returns none for a text that does not parse.
func pathsInYAML(text string, isWanted func(string) bool) (paths [][]string) {
	documents, _ := source.Parse("", []byte(text), new(finding.List))
	for _, document := range documents {
		object.Walk(document.Convert(source.AsKubernetes), nil, func(path []string, value string) {
			if isWanted(value) || slices.ContainsFunc(path, isWanted) {
				paths = append(paths, slices.Clone(path))
			}
		})
	}
	return paths
}

// withoutIndexes keeps the keys of a path.
func withoutIndexes(path []string) []string {
	return lists.Filter(path, func(step string) bool { return strings.Trim(step, "0123456789") != "" })
}

// decisiveRelease returns the unknown in the name of a release, if its chart tests that name.
func decisiveRelease(a *hub.Application, job *reposerver.Job) *hub.Unknown {
	if len(a.Placeholders) == 0 {
		return nil
	}
	for _, from := range a.Spec().AllSources() {
		name := cmp.Or(cmp.Or(from.Helm, &argocd.Helm{}).ReleaseName, a.Name)
		if unknown := a.Placeholders.Value(name).Unknown; unknown != nil && job.BranchesOnReleaseName() {
			return unknown
		}
	}
	return nil
}

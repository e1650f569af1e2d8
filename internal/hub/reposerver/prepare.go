package reposerver

import (
	"cmp"
	"context"
	"os"
	"regexp"
	"strconv"
	"strings"

	"github.com/argocd-roster/roster/internal/core/argocd"
	"github.com/argocd-roster/roster/internal/engine"
	"github.com/argocd-roster/roster/internal/engine/gotmpl"
)

// preparation is one call of Prepare. It goes on after a problem, so that the key covers all that can be read.
type preparation struct {
	server  *Server
	request Request

	job        *Job
	key        *keyWriter
	inputs     inputs
	problems   int  // how many have been reported
	isBlocked  bool // one of them is more than a missing download
	rendersAny bool
	err        error // Roster could not work
}

// sourcePreparation is the part of a preparation for one source.
type sourcePreparation struct {
	*preparation
	index  int
	source argocd.Source // with the overrides from its folder, once they are read
	from   opened        // its repository is nil if Roster does not have it
	folder string        // the real path of the source's path, or "" if that could not be read

	buildOptions *string // of a plugin that wraps Kustomize, in place of the hub's
	// ifItFails is set for a render that lacks some of its input. Argo CD has all of it, and so may not fail.
	ifItFails *Problem
	lacks     *Problem // the first download that the whole source waits for
}

func (p *sourcePreparation) gather(ctx context.Context) {
	if err := p.validate(); err != nil {
		p.key.settings(p.source)
		p.report(err)
		return
	}
	if p.source.Path == "" && p.source.Chart == "" {
		return // it only lends its files to other sources
	}
	at := addressOf(p.source)
	p.from = p.open(ctx, at)
	p.report(blame(p.from.err, addressField(at, p.from.err)))
	p.checkReferences(ctx)
	p.key.text("source", strconv.Itoa(p.index), strconv.FormatBool(p.isCurrent()))

	tool, err := p.chooseTool(at)
	p.report(err)
	if p.isCurrent() && p.folder != "" {
		recurses := p.source.Directory != nil && p.source.Directory.Recurse
		p.job.Sources = append(p.job.Sources, Folder{Path: p.folder, Tool: tool, Recurses: recurses})
	}
	switch tool {
	case HelmTool:
		p.gatherHelm(ctx)
	case KustomizeTool:
		p.gatherKustomize(ctx)
	case DirectoryTool:
		p.gatherDirectory()
	case PluginTool:
		p.gatherPlugin()
	case unknownTool:
		p.key.settings(&p.source, p.request.APIVersions)
		p.key.text(p.request.Name, p.request.DestinationNamespace, p.request.KubeVersion)
	}
}

var validRef = regexp.MustCompile(`^[a-zA-Z0-9_-]+$`)

func (p *sourcePreparation) validate() error {
	s := p.source
	hasRef := p.request.MultipleSources && s.Ref != ""
	refCounts := hasRef && len(p.request.Sources) > 1
	switch {
	case s.RepoURL == "":
		return blame(failuref("the source has no repoURL"), "repoURL")
	case s.Path == "" && s.Chart == "" && !hasRef:
		return failuref("the source needs a path or a chart; the path of a repository's root is \".\"")
	case s.Chart != "" && s.TargetRevision == "":
		return blame(failuref("the chart %s needs a targetRevision", s.Chart), "chart")
	case refCounts && !validRef.MatchString(s.Ref):
		return blame(failuref("the ref %q may hold only letters, digits, _ and -", s.Ref), "ref")
	case refCounts && p.referenced("$"+s.Ref) != p.index:
		return blame(failuref("two sources have the ref %q", s.Ref), "ref")
	}
	return nil
}

// open returns a repository, and notes that the job asked for it.
func (p *sourcePreparation) open(ctx context.Context, at address) opened {
	found := p.server.open(ctx, at)
	p.inputs.remotes = append(p.inputs.remotes, found.remote)
	if found.err != nil {
		p.key.text(at.url, at.chart, at.revision)
	}
	return found
}

func (p *sourcePreparation) isCurrent() bool { return p.from.repository != nil && p.from.current }

// report notes a problem with the source. The error may be nil.
func (p *sourcePreparation) report(err error) {
	if err == nil {
		return
	}
	problem := asProblem(p.index, err, p.isCurrent())
	if problem == nil {
		p.err = cmp.Or(p.err, err)
		return
	}
	p.problems++
	p.isBlocked = p.isBlocked || problem.Unavailable == nil
	p.lacks = cmp.Or(p.lacks, problem)
	p.job.Problem = worse(p.job.Problem, problem)
	p.key.text("problem", strconv.Itoa(problem.Source))
	p.key.text(problem.Field...)
	if problem.Unavailable != nil {
		p.key.text(problem.Unavailable.What) // why a download failed may differ from one attempt to the next
	} else {
		p.key.text(err.Error(), problem.Position.File)
	}
}

func (p *sourcePreparation) addStep(run func(ctx context.Context, seed gotmpl.Seed) (engine.Output, error)) {
	p.rendersAny = true
	p.job.steps = append(p.job.steps, step{source: p.index, current: p.isCurrent(), ifItFails: p.ifItFails, run: run})
}

// instanceName is the Application's name as the repo server gets it.
func (p *preparation) instanceName() string {
	return argocd.InstanceName(p.request.Name, p.request.Namespace, p.server.config.Namespace)
}

// expand replaces the build variables in a text.
func (p *sourcePreparation) expand(text string) string {
	if !strings.Contains(text, "$") {
		return text
	}
	variables := map[string]string{
		"$":                                 "$",
		"ARGOCD_APP_NAME":                   p.instanceName(),
		"ARGOCD_APP_NAMESPACE":              p.request.DestinationNamespace,
		"ARGOCD_APP_PROJECT_NAME":           cmp.Or(p.request.Project, argocd.DefaultProject),
		"ARGOCD_APP_REVISION":               p.from.revision,
		"ARGOCD_APP_REVISION_SHORT":         p.from.revision[:min(len(p.from.revision), 7)],
		"ARGOCD_APP_REVISION_SHORT_8":       p.from.revision[:min(len(p.from.revision), 8)],
		"ARGOCD_APP_SOURCE_REPO_URL":        p.source.RepoURL,
		"ARGOCD_APP_SOURCE_PATH":            p.source.Path,
		"ARGOCD_APP_SOURCE_TARGET_REVISION": p.source.TargetRevision,
	}
	return os.Expand(text, func(name string) string { return variables[name] })
}

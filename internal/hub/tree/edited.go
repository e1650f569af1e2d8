package tree

import (
	"context"
	"crypto/sha256"
	"slices"

	"github.com/argocd-roster/roster/generator"
	"github.com/argocd-roster/roster/internal/core/lists"
	"github.com/argocd-roster/roster/internal/core/object"
	"github.com/argocd-roster/roster/internal/kube"
)

// Amendment is a value that a rendered object is to have, where no file can simply be edited to that end.
type Amendment struct {
	Application string // whose source has the object, or "" for a root
	Kind, Name  string
	Path        []string
	Value       any // or nil, to remove the key
}

// Edited returns an evaluated revision as it would be after some edits. It is nil if those make its roster invalid.
func (r *Revision) Edited(ctx context.Context, content map[string][]byte, amendments []Amendment) (*Revision, error) {
	edited := Empty(r.Session)
	edited.Repository, edited.files.fleet = r.Repository.WithContent(content), r.files.fleet
	edited.Result, edited.written, edited.rosterFindings = r.Result, r.written, r.rosterFindings
	edited.description, edited.adopted, edited.isOtherHub = r.description, r.adopted, r.isOtherHub
	edited.amendments, _ = lists.GroupBy(amendments, func(a Amendment) string { return a.Application })

	if !r.isOtherHub && slices.ContainsFunc(r.RosterFiles(), func(file string) bool { return content[file] != nil }) {
		err := edited.ReadRoster(edited.Repository.FS, r.Fleet.File, generator.Options{Hub: r.Fleet.Hub})
		if err != nil || !edited.Valid() {
			return nil, err
		}
	}
	return edited, edited.Evaluate(ctx, r.walk.options)
}

// amended returns a job whose renders have the amendments.
func (j *Job) amended(amendments []Amendment) *Job {
	if j == nil || len(amendments) == 0 {
		return j
	}
	job := *j
	job.Key = sha256.Sum256(append(object.Encode(amendments), j.Key[:]...))
	job.run = func(ctx context.Context, definitions DefinitionsFunc, again bool) (*Render, error) {
		original, err := j.run(ctx, definitions, again)
		if err != nil {
			return nil, err
		}
		render := *original
		render.Resources = amend(render.Resources, amendments)
		return &render, nil
	}
	return &job
}

func amend(resources []*kube.Resource, amendments []Amendment) []*kube.Resource {
	byObject, _ := lists.GroupBy(amendments, func(a Amendment) [2]string { return [2]string{a.Kind, a.Name} })
	return lists.Map(resources, func(resource *kube.Resource) *kube.Resource {
		for _, a := range byObject[[2]string{resource.Kind, resource.Name}] {
			edited := kube.ResourceOf(object.Get[object.Object](object.With(resource.Object(), a.Path, a.Value)), resource.From)
			edited.Source, resource = resource.Source, edited
		}
		return resource
	})
}

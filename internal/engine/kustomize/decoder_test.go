package kustomize

import (
	"reflect"
	"testing"
	"testing/fstest"

	"github.com/argocd-roster/roster/internal/core/argocd"
)

func TestOneApplicationsEditsDoNotReachAnother(t *testing.T) {
	files := fstest.MapFS{"kustomization.yaml": {Data: []byte("commonLabels: {team: shop}\n")}}
	var shared Decoder
	for _, label := range []string{"east", "west", "east"} {
		in := Input{FS: files, Path: ".", Edits: argocd.Kustomize{CommonLabels: map[string]string{label: "true"}}}
		want, _, _ := Prepare(t.Context(), in)
		in.Decoder = &shared
		if got, _, err := Prepare(t.Context(), in); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%s: %v\n%s\nwant:\n%s", label, err, got.Edited, want.Edited)
		}
	}
}

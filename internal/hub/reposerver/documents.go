package reposerver

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"maps"
	"slices"

	kubejson "k8s.io/apimachinery/pkg/util/json"

	"github.com/argocd-roster/roster/generator/diag"
	"github.com/argocd-roster/roster/internal/core/object"
	"github.com/argocd-roster/roster/internal/engine"
	"github.com/argocd-roster/roster/internal/engine/gotmpl"
	"github.com/argocd-roster/roster/internal/kube"
)

// run renders one source. It returns the engine's output even after a failure.
func (s *Server) run(ctx context.Context, step step, seed gotmpl.Seed) ([]*kube.Resource, engine.Output, error) {
	output, err := step.run(ctx, seed)
	if err != nil {
		return nil, output, err
	}
	resources, err := s.resourcesOf(step, output)
	return resources, output, err
}

func (s *Server) resourcesOf(step step, output engine.Output) ([]*kube.Resource, error) {
	if output.Failure != nil {
		return nil, output.Failure
	}
	var resources []*kube.Resource
	for _, rendered := range output.Documents {
		if rendered.Digest == (Key{}) {
			rendered.Digest = sha256.Sum256(rendered.JSON)
		}
		objects, err := s.config.Shared.documents.Get(rendered.Digest, func() ([]*kube.Resource, error) {
			return objectsIn(rendered.JSON)
		})
		if err != nil {
			failure := &engine.Failure{Message: err.Error(), File: rendered.File, Line: rendered.Line}
			if rendered.File != "" {
				failure.Message = rendered.File + ": " + failure.Message
			}
			return nil, failure
		}
		var from diag.Position
		if step.current {
			from = position(rendered.File, rendered.Line)
		}
		for _, decoded := range objects {
			own := *decoded
			own.From, own.Source = from, step.source
			resources = append(resources, &own)
		}
	}
	return resources, nil
}

// objectsIn returns the objects in a rendered document: itself, the items of a list, or none.
func objectsIn(document []byte) ([]*kube.Resource, error) {
	var decoded object.Object
	// This decoder keeps whole numbers as integers. A float would round the large ones.
	if err := kubejson.Unmarshal(document, &decoded); err != nil {
		return nil, errors.New("a document is not an object")
	}
	if decoded == nil {
		return nil, nil
	}
	if object.Get[string](decoded, "kind") == "" {
		return nil, errors.New("an object has no kind")
	}
	var objects []*kube.Resource
	for _, item := range flatten(decoded) {
		if err := checkObject(item); err != nil {
			return nil, err
		}
		objects = append(objects, kube.NewResource(object.Encode(item), diag.Position{}))
	}

	return objects, nil
}

// flatten goes by the field items, whatever the kind is.
func flatten(document object.Object) []any {
	items, hasItems := document["items"]
	if list, isList := items.([]any); isList {
		return list
	}
	_, hasSpec := document["spec"]
	_, hasStatus := document["status"]
	if hasItems && items == nil && !hasSpec && !hasStatus {
		return nil
	}
	return []any{document}
}

// checkObject refuses what Argo CD cannot identify, or cannot add its tracking annotation to.
func checkObject(item any) error {
	fields, isObject := item.(object.Object)
	if !isObject {
		return errors.New("an item of a list is not an object")
	}
	kind := object.Get[string](fields, "kind")
	switch {
	case kind == "":
		return errors.New("an item of a list has no kind")
	case object.Get[string](fields, "apiVersion") == "":
		return fmt.Errorf("an object of kind %s has no apiVersion", kind)
	case kind == kube.CustomResourceDefinition.Kind:
		return nil
	}
	metadata, isMap := fields["metadata"].(object.Object)
	if !isMap && fields["metadata"] != nil {
		return fmt.Errorf("the metadata of an object of kind %s is not a map", kind)
	}
	name := object.Get[string](metadata, "name")
	annotations, isMap := metadata["annotations"].(object.Object)
	if !isMap && metadata["annotations"] != nil {
		return fmt.Errorf("the annotations of %s %s are not a map", kind, name)
	}
	for _, key := range slices.Sorted(maps.Keys(annotations)) {
		if _, isString := annotations[key].(string); !isString {
			return fmt.Errorf("the annotation %s of %s %s is not a string; put its value in quotes", key, kind, name)
		}
	}
	return nil
}

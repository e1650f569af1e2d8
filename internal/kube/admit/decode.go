package admit

import (
	"bytes"
	"encoding/json"
	"errors"
	"maps"
	"reflect"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/apimachinery/pkg/util/validation/field"
	kubejson "sigs.k8s.io/json"

	"github.com/argocd-roster/roster/internal/core/finding"
	"github.com/argocd-roster/roster/internal/core/lists"
	"github.com/argocd-roster/roster/internal/core/object"
	"github.com/argocd-roster/roster/internal/kube"
)

// decode reads a manifest into a pointer to its type, as the API server does. It returns the fields that the type
// lacks, or else the problem that keeps it from being read.
func decode(data []byte, typed any) (unknown []kube.Field, problem *kube.Problem) {
	if bytes.Contains(data, []byte(":null")) {
		data = object.Encode(withoutNulls(object.Decode(data)))
	}
	dropped, err := kubejson.UnmarshalStrict(data, typed, kubejson.DisallowUnknownFields)
	if err != nil {
		return nil, mistyped(data, reflect.TypeOf(typed).Elem())
	}
	for _, each := range dropped {
		if at, ok := errors.AsType[kubejson.FieldError](each); ok {
			unknown = append(unknown, kube.Field(at.FieldPath()))
		}
	}
	return unknown, nil
}

// withoutNulls drops the keys without a value, as an apply does.
func withoutNulls(value any) any {
	switch value := value.(type) {
	case []any:
		return lists.Map(value, withoutNulls)
	case object.Object:
		fields := lists.MapValues(value, withoutNulls)
		maps.DeleteFunc(fields, func(_ string, child any) bool { return child == nil })
		return fields
	}
	return value
}

// mistyped finds the value that cannot be decoded. The decoder's error names no index, and often no field.
func mistyped(data []byte, goType reflect.Type) *kube.Problem {
	// try decodes a document that has nothing but one value, at the path so far.
	try := func(value any) error {
		return kubejson.UnmarshalCaseSensitivePreserveInts(object.Encode(value), reflect.New(goType).Interface())
	}
	at, err := innermostFailure(object.Decode(data), nil, try)
	problem := &kube.Problem{Rule: finding.InvalidResource, Field: kube.Field(at.String()), Hint: "correct the value"}
	wrongType, isWrongType := errors.AsType[*json.UnmarshalTypeError](err)
	switch {
	case isWrongType:
		problem.Detail = at.String() + " must be " + describeType(wrongType.Type)
		if wrongType.Type.Kind() == reflect.String {
			problem.Hint = "put a number or a boolean in quotes"
		}
	case errors.Is(err, resource.ErrFormatWrong), errors.Is(err, resource.ErrSuffix), errors.Is(err, resource.ErrNumeric):
		problem.Detail = at.String() + " must be a quantity, such as 500m or 2Gi"
	case strings.Contains(err.Error(), "base64"):
		problem.Detail, problem.Hint = at.String()+" must be base64", "encode it, or put plain text under stringData"
	default:
		problem.Detail = at.String() + " has a value that cannot be decoded"
	}
	return problem
}

func innermostFailure(value any, at *field.Path, try func(any) error) (*field.Path, error) {
	if fields, isMap := value.(object.Object); isMap && try(object.Object{}) == nil {
		for _, key := range slices.Sorted(maps.Keys(fields)) {
			tryField := func(child any) error { return try(object.Object{key: child}) }
			if tryField(fields[key]) != nil {
				return innermostFailure(fields[key], childOf(at, key), tryField)
			}
		}
	}
	if items, isList := value.([]any); isList && try([]any{}) == nil {
		tryItem := func(child any) error { return try([]any{child}) }
		if i := slices.IndexFunc(items, func(item any) bool { return tryItem(item) != nil }); i >= 0 {
			return innermostFailure(items[i], at.Index(i), tryItem)
		}
	}
	return at, try(value)
}

func childOf(at *field.Path, key string) *field.Path {
	if strings.ContainsAny(key, "./") {
		return at.Key(key)
	}
	return at.Child(key)
}

func describeType(goType reflect.Type) string {
	switch kind := goType.Kind(); {
	case kind == reflect.String || goType == reflect.TypeFor[[]byte]():
		return "a string"
	case kind == reflect.Bool:
		return "true or false"
	case kind == reflect.Slice:
		return "a list"
	case kind == reflect.Map || kind == reflect.Struct:
		return "a map"
	case kind == reflect.Int32:
		return "a whole number of 32 bits"
	}
	return "a whole number"
}

func unknownFields(fields []kube.Field) (problems []kube.Problem) {
	for _, at := range fields {
		problems = append(problems, kube.Problem{
			Rule: finding.InvalidResource, Field: at, Detail: string(at) + " is not a field of this kind",
			Hint: "correct or remove it: server-side apply refuses a field that client-side apply drops",
		})
	}
	return problems
}

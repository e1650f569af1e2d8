// Package object handles decoded JSON that Roster passes through without decoding it into structs.
package object

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strconv"

	casesensitive "sigs.k8s.io/json"

	"k8s.io/apimachinery/pkg/runtime"
	kubejson "k8s.io/apimachinery/pkg/util/json"

	"github.com/argocd-roster/roster/internal/core/lists"
	"github.com/argocd-roster/roster/internal/core/parallel"
)

// Object is a decoded JSON object.
type Object = map[string]any

// From converts a pointer to a struct, by its JSON tags.
func From(typed any) Object {
	object, err := runtime.DefaultUnstructuredConverter.ToUnstructured(typed)
	if err != nil {
		panic(fmt.Errorf("%T has no JSON form: %w", typed, err)) // a bug in the type; no input can cause it
	}
	return object
}

// Into reads a decoded value into a struct, by its JSON tags.
func Into(value, typed any) error {
	data, err := json.Marshal(value)
	if err != nil {
		return err
	}
	return json.Unmarshal(data, typed)
}

// Read is Into as the API server does it: the case of a key counts. A field of the wrong type reads as absent, and is
// reported where the object is validated.
func Read(value, typed any) { ReadJSON(Encode(value), typed) }

// ReadJSON is Read for a value that is encoded already.
func ReadJSON(data []byte, typed any) {
	_ = casesensitive.UnmarshalCaseSensitivePreserveInts(data, typed)
}

// Encode returns the JSON of a value that was decoded from YAML or JSON, or built from such values. That cannot fail.
func Encode(value any) []byte {
	data, _ := json.Marshal(value)
	return data
}

// Decode reads a JSON object, with whole numbers as int64. It returns nil for anything else.
func Decode(data []byte) (obj Object) {
	_ = kubejson.Unmarshal(data, &obj)
	return obj
}

// Get follows map keys, and returns the zero value where the path is missing or holds another type.
func Get[T any](value any, path ...string) T {
	for _, key := range path {
		fields, _ := value.(Object)
		value = fields[key]
	}
	typed, _ := value.(T)
	return typed
}

// Lookup follows map keys and list indexes, and returns nil where the path is missing.
func Lookup(value any, path []string) any {
	for _, step := range path {
		items, _ := value.([]any)
		if i, err := strconv.Atoi(step); err == nil && i >= 0 && i < len(items) {
			value = items[i]
		} else {
			value = Get[any](value, step)
		}
	}
	return value
}

// Texts returns the string entries of the map at a path. The result is never nil.
func Texts(value any, path ...string) map[string]string {
	texts := map[string]string{}
	for key, entry := range Get[Object](value, path...) {
		if text, ok := entry.(string); ok {
			texts[key] = text
		}
	}
	return texts
}

// Strings reads the strings in the list at a path.
func Strings(value any, path ...string) []string {
	var all []string
	for _, item := range Get[[]any](value, path...) {
		if text, ok := item.(string); ok {
			all = append(all, text)
		}
	}
	return all
}

// Patch applies a JSON merge patch (RFC 7386). Neither argument is changed; the result shares their parts.
func Patch(target, patch Object) Object {
	result := make(Object, len(target)+len(patch))
	maps.Copy(result, target)
	for key, value := range patch {
		switch value := value.(type) {
		case nil:
			delete(result, key)
		case Object:
			result[key] = Patch(Get[Object](target, key), value)
		default:
			result[key] = value
		}
	}
	return result
}

// At wraps a value in maps, one for each key of the path.
func At(value any, first string, rest ...string) Object {
	if len(rest) > 0 {
		value = At(value, rest[0], rest[1:]...)
	}
	return Object{first: value}
}

// Walk visits every string of a document, in order, with its path.
func Walk(value any, path []string, visit func(path []string, text string)) {
	switch value := value.(type) {
	case string:
		visit(path, value)
	case []any:
		for i, item := range value {
			Walk(item, append(slices.Clip(path), strconv.Itoa(i)), visit)
		}
	case Object:
		for _, key := range slices.Sorted(maps.Keys(value)) {
			Walk(value[key], append(slices.Clip(path), key), visit)
		}
	}
}

// EachChild visits the entries of a map or list in no order. A list's keys are empty.
func EachChild(value any, visit func(key string, child any)) {
	switch v := value.(type) {
	case map[string]string:
		for key, child := range v {
			visit(key, child)
		}
	case map[string]any:
		for key, child := range v {
			visit(key, child)
		}
	case []any:
		for _, child := range v {
			visit("", child)
		}
	case []map[string]any:
		for _, child := range v {
			visit("", child)
		}
	}
}

// EachString visits every string value, in no order. It is several times as fast as Walk.
func EachString(value any, visit func(string)) {
	if text, isString := value.(string); isString {
		visit(text)
		return
	}
	EachChild(value, func(_ string, child any) { EachString(child, visit) })
}

// MapStrings copies a value, and passes each of its strings through change, in the order in which they are printed.
func MapStrings(value any, change func(string) string) any {
	switch value := value.(type) {
	case string:
		return change(value)
	case []any:
		return lists.Map(value, func(item any) any { return MapStrings(item, change) })
	case Object:
		fields := make(Object, len(value))
		for _, key := range slices.Sorted(maps.Keys(value)) {
			fields[key] = MapStrings(value[key], change)
		}
		return fields
	}
	return value
}

// Equal compares two decoded values, several times as fast as reflect.DeepEqual.
func Equal(a, b any) bool {
	switch one := a.(type) {
	case Object:
		other, ok := b.(Object)
		return ok && maps.EqualFunc(one, other, Equal)
	case []any:
		other, ok := b.([]any)
		return ok && slices.EqualFunc(one, other, Equal)
	}
	return a == b
}

// Stream is a list of objects that are built on demand, so that a writer does not keep them all in memory.
type Stream []func() Object

// Built wraps an object that is built already.
func Built(obj Object) func() Object { return func() Object { return obj } }

// StreamOf wraps objects that are built already.
func StreamOf(objects []Object) Stream { return lists.Map(objects, Built) }

// All builds every object.
func (s Stream) All() []Object {
	return parallel.Map(s, func(build func() Object) Object { return build() })
}

// FromTexts is the opposite of Texts.
func FromTexts(texts map[string]string) Object {
	return lists.MapValues(texts, func(text string) any { return text })
}

// IsEmpty reports nil, and a string, a list or a map with nothing in it.
func IsEmpty(value any) bool {
	switch value := value.(type) {
	case Object:
		return len(value) == 0
	case []any:
		return len(value) == 0
	}
	return value == nil || value == ""
}

// With returns a copy that has a value at a path of map keys and list indexes. It adds the maps that are missing, and
// nil removes a key.
func With(target any, path []string, value any) any {
	if len(path) == 0 {
		return value
	}
	items, _ := target.([]any)
	if i, err := strconv.Atoi(path[0]); err == nil && i >= 0 && i < len(items) {
		items = slices.Clone(items)
		items[i] = With(items[i], path[1:], value)
		return items
	}
	fields := Patch(Get[Object](target), nil)
	fields[path[0]] = With(fields[path[0]], path[1:], value)
	if fields[path[0]] == nil {
		delete(fields, path[0])
	}
	return fields
}

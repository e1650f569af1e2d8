package object

import "github.com/argocd-roster/roster/internal/core/parallel"

// Stream is a list of objects that are built on demand, so that a writer does not keep them all in memory.
type Stream []func() Object

// StreamOf wraps objects that are built already.
func StreamOf(objects []Object) Stream {
	stream := make(Stream, len(objects))
	for i, object := range objects {
		stream[i] = func() Object { return object }
	}
	return stream
}

// All builds every object.
func (s Stream) All() []Object {
	return parallel.Map(s, func(build func() Object) Object { return build() })
}

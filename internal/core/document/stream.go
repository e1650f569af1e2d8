package document

import "github.com/argocd-roster/roster/internal/core/parallel"

// Stream is objects that are built when asked for, so that a writer need not hold them all.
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

package testbed

import (
	"errors"
	"fmt"
	"testing"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// Survive waits for the objects, and returns a check that each is still the
// same one. Being there is not enough: it could be terminating, or made anew.
func Survive(t testing.TB, refs ...Ref) func() error {
	t.Helper()
	before := awaitAll(t, refs)
	return func() error {
		for i, ref := range refs {
			now, err := Get[metav1.PartialObjectMetadata](ref)
			switch {
			case err != nil:
				return err
			case now.UID != before[i].UID:
				return fmt.Errorf("%s was deleted and made anew", ref)
			case now.DeletionTimestamp != nil:
				return fmt.Errorf("%s is being deleted", ref)
			}
		}
		return nil
	}
}

// Gone is a check that the object does not exist.
func (r Ref) Gone() error {
	_, err := Get[metav1.PartialObjectMetadata](r)
	switch {
	case apierrors.IsNotFound(err):
		return nil
	case err == nil:
		return errors.New(r.String() + " exists")
	}
	return err
}

// Lose waits for the objects, and returns a check that each has been deleted. Another may have taken its name.
func Lose(t testing.TB, refs ...Ref) func() error {
	t.Helper()
	before := awaitAll(t, refs)
	return func() error {
		for i, ref := range refs {
			now, err := Get[metav1.PartialObjectMetadata](ref)
			switch {
			case apierrors.IsNotFound(err):
			case err != nil:
				return err
			case now.UID == before[i].UID:
				return fmt.Errorf("%s has not been deleted", ref)
			}
		}
		return nil
	}
}

func awaitAll(t testing.TB, refs []Ref) []metav1.PartialObjectMetadata {
	t.Helper()
	objects := make([]metav1.PartialObjectMetadata, len(refs))
	Eventually(t, func() (err error) {
		for i, ref := range refs {
			if objects[i], err = Get[metav1.PartialObjectMetadata](ref); err != nil {
				return err
			}
		}
		return nil
	})
	return objects
}

package admit

import (
	"context"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/cel"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/cel/model"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/defaulting"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/listtype"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/pruning"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"
	celconfig "k8s.io/apiserver/pkg/apis/cel"
	"k8s.io/apiserver/pkg/cel/common"

	structuralschema "k8s.io/apiextensions-apiserver/pkg/apiserver/schema"

	"github.com/argocd-roster/roster/internal/core/finding"
	"github.com/argocd-roster/roster/internal/core/lists"
	"github.com/argocd-roster/roster/internal/core/object"
	"github.com/argocd-roster/roster/internal/engine/worker"
	"github.com/argocd-roster/roster/internal/kube"
)

// SchemaRequest asks a worker about a CRD, or with New about one of its custom resources.
type SchemaRequest struct {
	CRD      []byte
	Version  string
	Old, New []byte

	IsServerSide, IsMutated, MayBePatch bool
	Ratchets                            bool // an update passes in each field that it does not change
}

// Refusal is a worker's form of a problem.
type Refusal struct {
	Field, Clause             string
	IsUnknown, LacksMainField bool
}

// Task runs other people's schemas and CEL rules in a worker.
var Task = worker.Task[SchemaRequest, []Refusal]{Name: "crd", Do: (&crdCache{}).answer}

// crdCache is a worker's memory of the CRDs that it has compiled. A worker runs one task at a time.
type crdCache struct {
	compiled map[[sha256.Size]byte]*compiledCRD
	size     int
}

func (c *crdCache) answer(request SchemaRequest) []Refusal {
	const cacheBytes = 4 << 20 // compiled, they take many times as much
	key := sha256.Sum256(request.CRD)
	if c.compiled[key] == nil {
		if c.compiled == nil || c.size > cacheBytes {
			*c = crdCache{compiled: map[[sha256.Size]byte]*compiledCRD{}}
		}
		c.compiled[key], c.size = compileCRD(request.CRD), c.size+len(request.CRD)
	}
	crd := c.compiled[key]
	if version := crd.versions[request.Version]; version != nil {
		return version().check(request)
	}
	return crd.refusals
}

// checkCRD returns at most one problem.
func (s *Server) checkCRD(ctx context.Context, crd *kube.Resource) ([]kube.Problem, error) {
	if len(crd.JSON) > requestBytes {
		return nil, nil // checkSize reports it
	}
	return s.crds.Get(crd, func() ([]kube.Problem, error) {
		problems, err := s.ask(ctx, SchemaRequest{CRD: crd.JSON})
		return problems[:min(1, len(problems))], err
	})
}

const firstRatcheting Release = 30

// checkCustom accepts any resource of a CRD that has a problem itself.
func (s *Server) checkCustom(ctx context.Context, request Request) ([]kube.Problem, error) {
	crd, r := request.CRD, request.New
	ofCRD, err := s.checkCRD(ctx, crd)
	if err != nil || len(ofCRD) > 0 || len(crd.JSON) > requestBytes || len(r.JSON) > requestBytes {
		return nil, err
	}
	asked := SchemaRequest{
		CRD: crd.JSON, Version: r.Version, New: r.JSON,
		IsServerSide: request.Method == ServerSideApply, IsMutated: request.IsMutated, MayBePatch: request.MayBePatch,
		Ratchets: request.Release == 0 || request.Release >= firstRatcheting || request.Old == r, // which is not sent at all
	}
	if old := request.Old; old != nil && old.Version == r.Version { // only the operator could convert another version
		asked.Old = old.JSON
	}
	return s.ask(ctx, asked)
}

func (s *Server) ask(ctx context.Context, request SchemaRequest) ([]kube.Problem, error) {
	refusals, err := Task.Run(ctx, s.Workers, request)
	if stopped := worker.AsStopped(err); stopped != nil {
		return []kube.Problem{{Rule: finding.InvalidResource, Detail: "validating it " + stopped.Error(), Hint: stopped.Hint()}}, nil
	}
	return lists.Map(refusals, func(r Refusal) kube.Problem {
		if r.IsUnknown {
			return unknownFields([]kube.Field{kube.Field(r.Field)})[0]
		}
		problem := invalid(r.Field, r.Clause)
		problem.LacksMainField = r.LacksMainField
		return problem
	}), err
}

// versionSchema validates one version of a custom kind.
type versionSchema struct {
	structural  *structuralschema.Structural
	openAPI     validation.SchemaValidator
	rules       *cel.Validator
	dropsStatus bool
}

// read does what the API server does before it validates. It returns the fields that the schema lacks too.
func (v *versionSchema) read(data []byte) (obj object.Object, unknown []string) {
	obj = object.Decode(data)
	unknown = pruning.PruneWithOptions(obj, v.structural, true, structuralschema.UnknownFieldPathOptions{TrackUnknownFieldPaths: true})
	defaulting.PruneNonNullableNullsWithoutDefaults(obj, v.structural)
	defaulting.Default(obj, v.structural)
	if v.dropsStatus {
		delete(obj, "status")
	}
	return obj, unknown
}

func (v *versionSchema) check(request SchemaRequest) (refusals []Refusal) {
	updated, unknown := v.read(request.New)
	if request.IsServerSide {
		refusals = lists.Map(unknown, func(at string) Refusal { return Refusal{Field: at, IsUnknown: true} })
	}
	errs := v.validate(updated, nil)
	ofNewObject := lists.SetOf(lists.Map(errs, (*field.Error).Error))
	mayBeCompleted := request.IsMutated || request.MayBePatch && slices.ContainsFunc(errs, lacksMainField)
	if request.Old != nil && (request.Ratchets || len(errs) == 0) {
		old, _ := v.read(request.Old)
		errs = v.validate(updated, old)
	}
	for _, err := range errs {
		isOfUpdate := !ofNewObject[err.Error()]
		if isOfUpdate || !mayBeCompleted || !mayBeFilledIn(err, updated) {
			refusals = append(refusals, Refusal{Field: fieldOf(err), Clause: withoutValue(err), LacksMainField: lacksMainField(err)})
		}
	}
	slices.SortStableFunc(refusals, func(a, b Refusal) int { return strings.Compare(a.Field+a.Clause, b.Field+b.Clause) })
	return refusals
}

// validate takes nil for the old object of a creation. An update passes in each field that it does not change.
func (v *versionSchema) validate(updated, old object.Object) field.ErrorList {
	var oldValue any
	var options []cel.Option
	var errs field.ErrorList
	if old == nil {
		errs = validation.ValidateCustomResource(nil, updated, v.openAPI)
	} else {
		pair := common.NewCorrelatedObject(updated, old, &model.Structural{Structural: v.structural})
		oldValue, options = old, []cel.Option{cel.WithRatcheting(pair)}
		errs = validation.ValidateCustomResourceUpdate(nil, updated, old, v.openAPI, validation.WithRatcheting(pair))
	}
	if old == nil || len(listtype.ValidateListSetsAndMaps(nil, v.structural, old)) == 0 {
		errs = append(errs, listtype.ValidateListSetsAndMaps(nil, v.structural, updated)...)
	}
	if len(errs) > 0 || v.rules == nil {
		return errs
	}
	errs, _ = v.rules.Validate(context.Background(), nil, v.structural, updated, oldValue, celconfig.RuntimeCELCostBudget, options...)
	return errs
}

// fieldOf is "" for an error about the whole object.
func fieldOf(err *field.Error) string { return strings.TrimSuffix(err.Field, "<nil>") }

func lacksMainField(err *field.Error) bool {
	return err.Type == field.ErrorTypeRequired && isMainField(err.Field)
}

// mayBeFilledIn reports an error that a default could cure: about a field that is absent, or about a whole map.
func mayBeFilledIn(err *field.Error, obj object.Object) bool {
	_, isMap := object.Lookup(obj, kube.Field(fieldOf(err)).Steps()).(object.Object)
	return err.Type == field.ErrorTypeRequired || isMap && err.Type != field.ErrorTypeTypeInvalid
}

// withoutValue is the error's clause without the value, which may be secret. Some messages repeat it.
func withoutValue(err *field.Error) string {
	short := *err
	short.Detail = strings.TrimPrefix(short.Detail, err.Field+" in body ")
	if text, isText := err.BadValue.(string); isText && text != "" {
		short.Detail = strings.TrimSuffix(short.Detail, fmt.Sprintf(": %q", text))
	}
	return clauseOf(&short)
}

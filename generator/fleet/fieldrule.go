package fleet

// FieldRule says what an operator does when a field of a resource is edited.
type FieldRule struct {
	Group string        `json:"group"` // this and Kind may contain *
	Kind  string        `json:"kind"`
	Path  string        `json:"path"`
	Rule  FieldRuleKind `json:"rule"`

	Value   string `json:"value"`   // that deletes, under ValueDeletes
	Default string `json:"default"` // what an absent field means
	// When and Unless have a regular expression for each path. The rule holds if the old object matches all of When,
	// and the new one none of Unless.
	When   map[string]string `json:"when"`
	Unless map[string]string `json:"unless"`

	Effect string `json:"effect"` // a clause for reports
	Source string `json:"source"` // where the operator's docs or code say so
}

// FieldRuleKind is the way in which an operator acts on an edit.
type FieldRuleKind string

// The kinds of field rule.
const (
	Immutable       FieldRuleKind = "immutable"
	OnlyGrows       FieldRuleKind = "only-grows"
	RemovalDeletes  FieldRuleKind = "removal-deletes"
	ChangeReplaces  FieldRuleKind = "change-replaces"
	ValueDeletes    FieldRuleKind = "value-deletes"
	OnePerNamespace FieldRuleKind = "one-per-namespace"
)

package diff

// protects reports whether deleting a resource fails the check. A change cannot loosen its own check, so a
// kind is protected if either revision's roster protects it.
func (c *comparison) protects(r *Resource) bool {
	resource := r.before.Resource
	if resource == nil {
		resource = r.after.Resource
	}
	// What the deletion of one of the hub's own objects takes along counts instead.
	if resource.Emitted || r.onHub && (resource.IsArgoCDObject() || resource.MayRegisterCluster()) {
		return false
	}
	if c.base.Fleet != nil && resource.IsProtected(c.base.Fleet.Protect) {
		return true
	}
	return resource.IsProtected(c.head.Fleet.Protect)
}

package diff

// protects reports whether deleting a resource fails the check.
func (c *comparison) protects(r *Resource) bool {
	resource := r.before.Resource
	if resource == nil {
		resource = r.after.Resource
	}
	// What the deletion of one of the hub's own objects takes along counts instead.
	if resource.Emitted || r.onHub && (resource.IsArgoCDObject() || resource.MayRegisterCluster()) {
		return false
	}
	return resource.IsProtected(c.head.Fleet.Protect)
}

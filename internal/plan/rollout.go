package plan

import (
	"github.com/argocd-roster/roster/internal/core/lists"
	"github.com/argocd-roster/roster/internal/hub"
)

// Rollout is the order in which a change reaches the Applications of an ApplicationSet with a RollingSync strategy.
type Rollout struct {
	Hub            string        `json:"hub,omitempty"`
	ApplicationSet string        `json:"set"`
	Steps          []RolloutStep `json:"steps"` // those with an Application that changes
}

// RolloutStep is one step of a rollout.
type RolloutStep struct {
	Number       int      `json:"step"`                // from 1
	MaxUpdate    string   `json:"maxUpdate,omitempty"` // a count or a percentage, or "" for all at once
	Applications []string `json:"applications"`
}

func (c *comparison) rollouts(p *Plan) []Rollout {
	if p.Empty() {
		return nil
	}
	var all []Rollout
	for _, whole := range c.checker(c.head).Rollouts() {
		rollout := Rollout{ApplicationSet: whole.ApplicationSet.Name}
		for i, written := range whole.Steps {
			step := RolloutStep{Number: i + 1}
			if written.MaxUpdate != nil {
				step.MaxUpdate = written.MaxUpdate.String()
			}
			step.Applications = lists.Map(lists.Filter(written.Applications, c.needsSync), func(a *hub.Application) string { return a.Name })
			if len(step.Applications) > 0 {
				rollout.Steps = append(rollout.Steps, step)
			}
		}
		if len(rollout.Steps) > 0 {
			all = append(all, rollout)
		}
	}
	return all
}

func (c *comparison) needsSync(inHead *hub.Application) bool {
	a := c.applications[inHead.ID]
	return a != nil && (a.Start == nil || len(c.events[a.ID]) > 0 || a.Syncs && a.To.Render().Unknown != nil)
}

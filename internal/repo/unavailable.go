package repo

import "fmt"

// Unavailable is the error for something that Argo CD can read and Roster cannot. What depends on it is unknown.
type Unavailable struct {
	Cause  Cause
	What   string // a URL without its login, perhaps with a chart and a version; or a revision
	Detail string // of a failed download
}

// Cause says why something is unavailable.
type Cause int

// The causes.
const (
	NotDownloaded   Cause = iota // it is not in the cache, and --fetch was not given
	HostNotAllowed               // only the head of a diff names its host, and --allow-host does not
	DownloadFailed               // with the cause in Detail
	RevisionMissing              // this clone lacks the tag, branch or commit
)

func (u *Unavailable) Error() string {
	switch u.Cause {
	case NotDownloaded:
		return u.What + " has not been downloaded"
	case HostNotAllowed:
		return u.What + " is on a host that the base does not use"
	case RevisionMissing:
		return "this clone does not have the revision " + u.What
	}
	return fmt.Sprintf("cannot download %s: %s", u.What, u.Detail)
}

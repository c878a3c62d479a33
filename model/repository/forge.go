package repository

import (
	"context"
	"fmt"

	"mergelog/model/text"
)

// Forge reads pull requests from the repository's forge into its sync store.
type Forge interface {
	// HasForge reports whether a sync would know where to go. It opens no connection.
	HasForge() bool
	// Sync brings the store up to date. The next Load has what it read, even if it failed.
	Sync(ctx context.Context, progress func(SyncProgress)) (Synced, error)
	// Forget removes what has been synced.
	Forget() (Forgotten, error)
}

// SyncProgress is how far a sync has come.
type SyncProgress struct {
	Text string
	// Done and Total count pull requests. Total is 0 where it is not known.
	Done, Total int
	RateLimited bool
}

// Synced is what a sync did. Its JSON names are a promise to scripts.
type Synced struct {
	Host         string `json:"host"`
	Repository   string `json:"repository"`
	PullRequests int    `json:"pull_requests"`
	Changed      int    `json:"changed"`
}

func (s Synced) String() string {
	return fmt.Sprintf("Synced %s: %s, %s new or changed",
		text.Line(s.Host+"/"+s.Repository), text.Count(s.PullRequests, "merged pull request"), text.Number(s.Changed))
}

// Forgotten is the store that was removed. Bytes is 0 if there was none. Its JSON names are a promise to scripts.
type Forgotten struct {
	File  string `json:"file"`
	Bytes int64  `json:"bytes"`
}

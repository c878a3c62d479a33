package workspace

import (
	"context"
	"errors"
	"fmt"

	"mergelog/gitsrc/forge"
	"mergelog/gitsrc/load"
	"mergelog/model/repository"
)

func (c *Checkout) store() (*forge.Store, error) {
	dir := dataHome.path()
	if dir == "" {
		return nil, errors.New("there is no home directory for the sync store; set XDG_DATA_HOME")
	}
	remote, err := c.repo.Remote()
	if err != nil {
		return nil, err
	}
	return forge.StoreFor(dir, remote)
}

// pulls returns this repository's store, or nil if it can have none.
func (c *Checkout) pulls() load.Pulls {
	store, err := c.store()
	if err != nil {
		return nil
	}
	return store
}

// project fails, with the remedy, where a sync has no forge to read from.
func (c *Checkout) project() (forge.Project, error) {
	// The settings may name the host as the remote spells it, or as ssh resolves it.
	if project, err := forge.Locate(c.repo.RemoteAlias(), c.settings.Forges); err == nil {
		return project, nil
	}
	remote, err := c.repo.Remote()
	if err != nil {
		return forge.Project{}, err
	}
	return forge.Locate(remote, c.settings.Forges)
}

// HasForge implements repository.Forge.
func (c *Checkout) HasForge() bool {
	_, err := c.project()
	return err == nil
}

// Sync implements repository.Forge.
func (c *Checkout) Sync(ctx context.Context, progress func(repository.SyncProgress)) (repository.Synced, error) {
	if c.repo.Identity() == "" {
		return repository.Synced{}, errors.New("this history has no forge to sync from")
	}
	project, err := c.project()
	if err != nil {
		return repository.Synced{}, err
	}
	store, err := c.store()
	if err != nil {
		return repository.Synced{}, err
	}
	report := func(p forge.Progress) {
		progress(repository.SyncProgress{Text: p.String(), Done: p.Done, Total: p.Total, RateLimited: p.RateLimited})
	}
	result, err := forge.Sync(ctx, project, store, forge.Options{Progress: report, IsWhole: c.repo.OneCommitCheck()})
	return repository.Synced{Host: project.Host, Repository: project.Path, PullRequests: result.Stored, Changed: result.Changed}, err
}

// Forget implements repository.Forge.
func (c *Checkout) Forget() (repository.Forgotten, error) {
	store, err := c.store()
	if err != nil {
		return repository.Forgotten{}, err
	}
	size, err := store.Forget()
	if err != nil {
		return repository.Forgotten{}, fmt.Errorf("forget the sync store: %w; remove it by hand", err)
	}
	// The cache holds copies of the bodies.
	if err := c.loader.ForgetCache(cacheHome.path()); err != nil {
		return repository.Forgotten{}, fmt.Errorf("the sync store is gone, but its copy in the cache is not: %w; run `mergelog cache clear`", err)
	}
	return repository.Forgotten{File: store.Path(), Bytes: size}, nil
}

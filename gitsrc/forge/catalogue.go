package forge

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
)

// catalogue names a repository's labels and milestones. A name that leaves it has been renamed or deleted.
type catalogue struct {
	Labels     []string `json:"labels"`
	Milestones []string `json:"milestones"`
}

// maxCataloguePages bounds each list. The recheck finds a rename that lies beyond.
const maxCataloguePages = 20

// compareCatalogues sets the place's Doubt if a record has a name that has left the catalogue since the last sync.
func (s *syncer) compareCatalogues(ctx context.Context) error {
	now, err := s.lister.catalogue(ctx)
	if errors.As(err, new(exhausted)) {
		// The next sync compares with the same catalogue, and the recheck goes on meanwhile.
		return nil
	}
	if err != nil {
		return err
	}
	var before catalogue
	err = s.store.view(func(t tables) error {
		// There is none at first.
		_ = json.Unmarshal(t.meta.Get(catalogueKey), &before)
		return nil
	})
	if err != nil {
		return err
	}
	gone := catalogue{without(before.Labels, now.Labels), without(before.Milestones, now.Milestones)}
	anyGone, inUse := len(gone.Labels)+len(gone.Milestones) > 0, false
	if anyGone {
		err = s.eachRecord(func(t tables, number int) error {
			p, _ := t.get(number)
			hasLabel := slices.ContainsFunc(p.Labels, func(label string) bool { return slices.Contains(gone.Labels, label) })
			inUse = inUse || hasLabel || slices.Contains(gone.Milestones, p.Milestone)
			return nil
		})
	}
	if err != nil {
		return err
	}
	return s.write(func(t tables, at *place) error {
		at.Doubt = at.Doubt || inUse
		value, err := json.Marshal(now)
		if err == nil && anyGone {
			err = t.renew(eraseKey)
		}
		if err != nil {
			return err
		}
		return t.meta.Put(catalogueKey, value)
	})
}

func without(names, others []string) []string {
	return slices.DeleteFunc(slices.Clone(names), func(name string) bool { return name == "" || slices.Contains(others, name) })
}

// names reads a REST list of labels, which have names, or of milestones, which have titles. address ends in its query.
func (n *numbered) names(ctx context.Context, address string) (names []string, err error) {
	type item struct{ Name, Title string }
	items, err := readExtraList[item](ctx, n, address, maxCataloguePages)
	for _, item := range items {
		names = append(names, oneLine(item.Name+item.Title))
	}
	return names, err
}

const gitHubNamesQuery = `query Names($owner: String!, $name: String!, $first: Int!, $after: String) {
  repository(owner: $owner, name: $name) {
    names: %s(first: $first, after: $after) { pageInfo { hasNextPage endCursor } nodes { %s } }
  }
}`

var (
	gitHubLabelNames     = fmt.Sprintf(gitHubNamesQuery, "labels", "name")
	gitHubMilestoneNames = fmt.Sprintf(gitHubNamesQuery, "milestones", "name: title")
)

func (g gitHub) catalogue(ctx context.Context) (c catalogue, err error) {
	c.Labels, err = g.names(ctx, gitHubLabelNames)
	if err == nil {
		c.Milestones, err = g.names(ctx, gitHubMilestoneNames)
	}
	return c, err
}

// names gives nothing where the token may not read them.
func (g gitHub) names(ctx context.Context, query string) (names []string, err error) {
	variables := gitHubVariables{First: fullPage}
	for range maxCataloguePages {
		var found *connection[named]
		err := g.retry(ctx, func() error {
			answer, err := g.post(ctx, query, variables)
			found = answer.Data.Repository.Names
			if err == nil && len(answer.Errors) > 0 && answer.Errors[0].mayPass() {
				return g.failure(answer.Errors[0])
			}
			return err
		})
		if err != nil || found == nil {
			return names, err
		}
		for _, node := range found.Nodes {
			names = append(names, oneLine(node.Name))
		}
		if !found.PageInfo.HasNextPage {
			break
		}
		variables.After = found.PageInfo.EndCursor
	}
	return names, nil
}

func (g *gitLab) catalogue(ctx context.Context) (c catalogue, err error) {
	c.Labels, err = g.names(ctx, g.projectURL+"/labels?include_ancestor_groups=true")
	if err == nil {
		c.Milestones, err = g.names(ctx, g.projectURL+"/milestones?include_ancestors=true")
	}
	return c, err
}

func (g *gitea) catalogue(ctx context.Context) (c catalogue, err error) {
	owner, _, _ := strings.Cut(g.Path, "/")
	for _, of := range []string{g.repoURL, g.api.String() + "/orgs/" + escapePath(owner)} {
		labels, err := g.names(ctx, of+"/labels?")
		if err != nil {
			return c, err
		}
		c.Labels = append(c.Labels, labels...)
	}
	c.Milestones, err = g.names(ctx, g.repoURL+"/milestones?state=all")
	return c, err
}

package prompt

import (
	"slices"
	"strings"

	"mergelog/tui/internal/screen"
)

// recall is how far the arrows have gone from the query being typed: up through earlier queries, or down the results.
type recall struct {
	// queries are the earlier ones and then what was typed, and back is the distance from that end.
	queries []string
	back    int
	// below is how many rows down the selection has been moved.
	below int
}

func (p *Model) up(env screen.Env) screen.Request {
	if p.below > 0 {
		p.below--
		return screen.MoveSelection(-1)
	}
	if p.back == 0 {
		typed := p.field.Value()
		p.queries = slices.DeleteFunc(slices.Clone(env.Asked), func(q string) bool { return q == strings.TrimSpace(typed) })
		p.queries = append(p.queries, typed)
	}
	return p.recallAt(min(p.back+1, len(p.queries)-1))
}

func (p *Model) down() screen.Request {
	if p.back == 0 {
		p.below++
		return screen.MoveSelection(1)
	}
	return p.recallAt(p.back - 1)
}

func (p *Model) recallAt(back int) screen.Request {
	if back == p.back {
		return nil
	}
	p.back, p.endings = back, nil
	p.field.Replace(p.queries[len(p.queries)-1-back])
	return screen.SetQuery(p.field.Value())
}

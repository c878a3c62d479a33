package label

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"mergelog/model"
	"mergelog/model/text"
)

// names maps the key of each label to the one name that it is filed under.
type names map[string]string

func (n names) of(name string) string { return cmp.Or(n[model.LabelKey(name)], name) }

// foldNames settles on one name for each label, given how often each spelling
// is used. The configured aliases come last, and the first of them wins.
func foldNames(uses map[string]int, aliases []model.Alias) names {
	spellings := slices.SortedFunc(maps.Keys(uses), func(a, b string) int {
		return cmp.Or(uses[b]-uses[a], len(b)-len(a), strings.Compare(a, b))
	})
	n := names{"kind/fix": "kind/bug", "kind/feat": "kind/feature"}
	var sigs []string
	for _, name := range spellings {
		if key := model.LabelKey(name); n[key] == "" || key == name && strings.HasPrefix(name, "kind/") {
			n[key] = name
			if value, ok := strings.CutPrefix(name, "sig/"); ok && len(sigs) < maxSIGs*4 {
				sigs = append(sigs, value)
			}
		}
	}
	for _, variant := range sigs {
		for _, sig := range sigs {
			if isVariant(variant, sig, uses["sig/"+variant], uses["sig/"+sig]) {
				n.redirect("sig/"+variant, n.of("sig/"+sig))
				break
			}
		}
	}
	for _, alias := range slices.Backward(aliases) {
		n[model.LabelKey(alias.To)] = alias.To
		n.redirect(alias.From, alias.To)
	}
	return n
}

// redirect files from, and every spelling filed under it, under to.
func (n names) redirect(from, to string) {
	for key, name := range n {
		if model.LabelKey(name) == model.LabelKey(from) {
			n[key] = to
		}
	}
	n[model.LabelKey(from)] = to
}

// isVariant reports whether variant is another way to write sig: inflected
// ("networking"), qualified ("cluster-federation", "auth-audit") or misspelt.
func isVariant(variant, sig string, variantUses, sigUses int) bool {
	switch {
	case variant == sig:
		return false
	case strings.HasPrefix(variant, sig+"-") || strings.HasSuffix(variant, "-"+sig):
		// A stray "/sig api" must not swallow api-machinery.
		return sigUses*2 >= variantUses
	case variant == sig+"ing" || variant == sig+"s" || sig == variant+"ing" || sig == variant+"s":
		return sigUses > variantUses || sigUses == variantUses && len(sig) < len(variant)
	default:
		return len(sig) >= 6 && sigUses >= 5*variantUses && text.Distance(variant, sig) == 1
	}
}

func (n names) aliases() []model.Alias {
	var aliases []model.Alias
	for _, key := range slices.Sorted(maps.Keys(n)) {
		if model.LabelKey(n[key]) != key {
			aliases = append(aliases, model.Alias{From: key, To: n[key]})
		}
	}
	return aliases
}

package model

// Side says which end of a comparison, A...B, has a change that the other lacks.
type Side uint8

// The sides, as someone who moves from A to B sees them.
const (
	Neither Side = iota
	Gained
	Lost
)

// String is empty for Neither.
func (s Side) String() string { return [...]string{Neither: "", Gained: "gained", Lost: "lost"}[s] }

// Comparison is what a range A...B selects.
type Comparison struct {
	// From and To are the names of A and B. The snapshot's Tip is B's commit.
	From, To string
	Base     Hash
	// Sides holds each row of the range.
	Sides map[Row]Side
	// Doubts holds the rows whose change the other end may have after all, each with the row that may be it.
	Doubts map[Row]Row
}

// Side returns the item's side, which is Neither unless its snapshot is a comparison.
func (i Item) Side() Side {
	if i.Snapshot.Comparison == nil {
		return Neither
	}
	return i.Snapshot.Comparison.Sides[i.Row]
}

// Doubt returns the row at the comparison's other end that may be the same change, or the zero Item.
// Wherever the side of an item with a doubt is shown, it needs a "?".
func (i Item) Doubt() Item {
	if i.Snapshot.Comparison != nil {
		if other, doubted := i.Snapshot.Comparison.Doubts[i.Row]; doubted {
			return i.At(other)
		}
	}
	return Item{}
}

// SideLabel is "gained" or "lost", with a "?" where that is in doubt. It is empty outside a comparison.
func (i Item) SideLabel() string {
	if i.Doubt().IsZero() {
		return i.Side().String()
	}
	return i.Side().String() + "?"
}

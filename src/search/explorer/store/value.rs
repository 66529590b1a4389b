//! Untrusted. A value in 32 bits. Two values are equal exactly when their bits are.

/// Three bits of [`Tag`], then a payload. Up to [`Tag::String`], the bits are in canonical order.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[repr(transparent)]
pub(crate) struct Val(pub u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Tag {
    /// One more than its index, then a bit that says whether it has a type.
    Model,
    Boolean,
    /// Biased, so that the payload is not negative.
    Integer,
    /// A string of the specification, by its rank.
    String,
    /// A string that was computed, by its number in the heap.
    Text,
    // The payload of each of the rest is a position in the heap.
    Set,
    /// The domain, then the results.
    Function,
    /// An integer that does not fit in a payload.
    Large,
}

const PAYLOAD_BITS: u32 = 29;
const BIAS: i64 = 1 << (PAYLOAD_BITS - 1);

impl Val {
    /// No value: an unassigned variable, or an argument that could not be evaluated.
    pub(crate) const NONE: Self = Self(0);
    pub(crate) const FALSE: Self = Self::boolean(false);
    pub(crate) const TRUE: Self = Self::boolean(true);
    pub(super) const PAYLOADS: usize = 1 << PAYLOAD_BITS;

    #[inline(always)]
    pub(super) const fn new(tag: Tag, payload: u32) -> Self {
        Self((tag as u32) << PAYLOAD_BITS | payload)
    }

    #[inline(always)]
    pub(crate) const fn boolean(truth: bool) -> Self {
        Self::new(Tag::Boolean, truth as u32)
    }

    #[inline(always)]
    pub(crate) fn small(number: i64) -> Option<Self> {
        (-BIAS..BIAS).contains(&number).then(|| Self::new(Tag::Integer, (number + BIAS) as u32))
    }

    #[inline(always)]
    pub(crate) fn as_small(self) -> Option<i64> {
        self.is(Tag::Integer).then(|| i64::from(self.payload()) - BIAS)
    }

    pub(super) fn model(index: usize, typed: bool) -> Self {
        Self::new(Tag::Model, (index as u32 + 1) << 1 | u32::from(typed))
    }

    pub(crate) fn model_index(self) -> usize {
        (self.0 >> 1) as usize - 1
    }

    /// Whether it is a model value without a type, which differs from every other value.
    #[inline(always)]
    pub(crate) fn is_untyped(self) -> bool {
        self.is(Tag::Model) && self.0 & 1 == 0
    }

    #[inline(always)]
    pub(crate) fn tag(self) -> Tag {
        use Tag::*;
        match self.0 >> PAYLOAD_BITS {
            0 => Model,
            1 => Boolean,
            2 => Integer,
            3 => String,
            4 => Text,
            5 => Set,
            6 => Function,
            _ => Large,
        }
    }

    #[inline(always)]
    pub(crate) fn is(self, tag: Tag) -> bool {
        self.0 >> PAYLOAD_BITS == tag as u32
    }

    #[inline(always)]
    pub(crate) fn has_tag_of(self, other: Self) -> bool {
        (self.0 ^ other.0) >> PAYLOAD_BITS == 0
    }

    /// Whether it is a Boolean, a small integer or a string, which its like can be compared with.
    #[inline(always)]
    pub(crate) fn is_plain(self) -> bool {
        (Self::FALSE..Self::new(Tag::Set, 0)).contains(&self)
    }

    /// The tag, with the two forms of integers and of strings taken together.
    #[inline(always)]
    pub(crate) fn kind(self) -> Tag {
        match self.tag() {
            Tag::Large => Tag::Integer,
            Tag::Text => Tag::String,
            tag => tag,
        }
    }

    #[inline(always)]
    pub(crate) fn is_compound(self) -> bool {
        self.is(Tag::Set) || self.is(Tag::Function)
    }

    #[inline(always)]
    pub(super) fn is_ordered(self) -> bool {
        self < Self::new(Tag::Text, 0)
    }

    #[inline(always)]
    pub(crate) fn payload(self) -> u32 {
        self.0 & ((1 << PAYLOAD_BITS) - 1)
    }
}

//! The seventeen skills.

use serde::{Deserialize, Serialize};

use crate::wire::Hero;

/// A skill. Its name is also the `kind` of its effect, and its position in this enum is its bit in
/// the set of spent skills.
#[derive(
    Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, strum::Display, strum::VariantArray,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
#[non_exhaustive]
#[allow(missing_docs, reason = "the rulebook gives each")]
pub enum Skill {
    BeiShui,
    BaWang,
    GengYi,
    QinZheng,
    HongMen,
    DianBing,
    YongBing,
    YiShan,
    YueXia,
    ChengYe,
    BaiYe,
    YunChou,
    JueSheng,
    ShiLv,
    WuJian,
    HuZhu,
    CiJue,
}

impl Skill {
    /// Its name for people, such as `Bei Shui`.
    pub(crate) fn title(self) -> String {
        let name = self.to_string();
        let words = name.split('_').map(|word| word[..1].to_ascii_uppercase() + &word[1..]);
        words.collect::<Vec<_>>().join(" ")
    }

    pub(crate) fn hero(self) -> Hero {
        match self {
            Self::BeiShui | Self::BaWang => Hero::Xiangyu,
            Self::GengYi | Self::QinZheng | Self::HongMen => Hero::Liubang,
            Self::DianBing | Self::YongBing | Self::YiShan => Hero::Hanxin,
            Self::YueXia | Self::ChengYe | Self::BaiYe => Hero::Xiaohe,
            Self::YunChou | Self::JueSheng | Self::ShiLv => Hero::Zhangliang,
            Self::WuJian | Self::HuZhu | Self::CiJue => Hero::Fankui,
        }
    }

    pub(super) fn bit(self) -> u32 {
        1 << self as u32
    }
}

<?xml version="1.0"?>
<cross_sections>
  <directory>.</directory>
  <library materials="H1" path="H1.h5" type="neutron"/>
  <library materials="c_H_toy" path="c_H_toy.h5" type="thermal"/>
  <library materials="H" path="H.h5" type="photon"/>
</cross_sections>
